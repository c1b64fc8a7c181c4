package io.flotilla.testkit.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flotilla.client.Consumer;
import io.flotilla.client.Header;
import io.flotilla.client.NewRecord;
import io.flotilla.client.NewTopic;
import io.flotilla.client.Producer;
import io.flotilla.client.TopicPartition;
import io.flotilla.testkit.FlotillaExtension;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The console's JSON, on one cluster of three. The first test needs it new, and the last breaks it.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class EndpointsTest {
  @RegisterExtension
  static final FlotillaExtension FLOTILLA =
      FlotillaExtension.withNodes(3)
          .withSetting("offsets.topic.num.partitions", "3")
          .withSetting("log.cleaner.backoff.ms", "20")
          .withSetting("log.retention.check.interval.ms", "20");

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Shop shop = new Shop(FLOTILLA.client());

  @Test
  @Order(1)
  void lookingForAGroupCreatesNothingAndStartsThreadsOnlyThen() throws Exception {
    assertThat(consoleThreads()).isEmpty();
    assertRefused("/api/group?id=none", 404, "The cluster has no consumer groups yet.");
    assertThat(get(1, "groups")).isEqualTo(json("{'complete':true,'groups':[]}"));
    assertThat(get(1, "topics")).isEqualTo(json("{'topics':[]}"));
    assertThat(consoleThreads()).contains("flotilla-console-1", "flotilla-console-3");
  }

  @Test
  void everyNodeDescribesATopicWithItsLeadersFigures() {
    shop.client()
        .admin()
        .createTopic(
            NewTopic.named("described").withPartitions(3).withSetting("retention.ms", "60000"));
    shop.fill("described", 10);
    shop.client().admin().deleteRecords(new TopicPartition("described", 0), 4);
    for (int node = 1; node <= 3; node++) {
      int asked = node;
      eventually(
          () -> {
            JsonNode topic = get(asked, "topic?name=described");
            assertThat(topic.at("/summary/records").asLong()).isEqualTo(6);
            assertThat(topic.at("/summary/trouble").isNull()).isTrue();
            assertThat(topic.at("/partitions/0/contents/startOffset").asLong()).isEqualTo(4);
            assertThat(topic.at("/partitions/0/contents/bytes").asLong()).isPositive();
            assertThat(topic.at("/partitions/2/place/inSync")).hasSize(3);
            assertThat(where(topic.get("settings"), "name", "retention.ms").toString())
                .contains("\"60000\"", "TOPIC");
            assertThat(where(get(asked, "topics").get("topics"), "name", "described"))
                .isEqualTo(topic.get("summary"));
            assertThat(get(asked, "disks").findValuesAsText("node")).containsExactly("1", "2", "3");
          });
    }
  }

  @Test
  void pagesStartAtAnOffsetOrATimeOrEndBeforeAnOffset() throws Exception {
    shop.topic("paged", 1);
    long start = System.currentTimeMillis() - 1_000;
    shop.write(
        IntStream.range(0, 120)
            .mapToObj(
                i -> NewRecord.of("paged", "" + i).withTimestamp(Instant.ofEpochMilli(start + i)))
            .toArray(NewRecord[]::new));
    shop.client().admin().deleteRecords(new TopicPartition("paged", 0), 10);
    for (int node = 1; node <= 3; node++) {
      assertThat(offsets(node, "paged&limit=2")).containsExactly(118L, 119L);
    }
    assertThat(offsets(1, "paged")).hasSize(50).startsWith(70L);
    assertThat(offsets(1, "paged&limit=2&offset=57")).containsExactly(57L, 58L);
    assertThat(offsets(1, "paged&limit=2&offset=0")).containsExactly(10L, 11L);
    assertThat(offsets(1, "paged&limit=5&before=12")).containsExactly(10L, 11L);
    assertThat(offsets(1, "paged&before=3")).isEmpty();
    assertThat(offsets(1, "paged&limit=1&time=" + (start + 33))).containsExactly(33L);
    JsonNode end =
        json("{'startOffset':10,'endOffset':120,'fromOffset':120,'nextOffset':120,'records':[]}");
    assertThat(get(1, "records?topic=paged&offset=" + Long.MAX_VALUE)).isEqualTo(end);
    assertThat(get(1, "records?topic=paged&time=" + (start + 500))).isEqualTo(end);
  }

  @Test
  void pagingBackCrossesTheGapsOfACompactedTopic() {
    shop.client()
        .admin()
        .createTopic(
            NewTopic.named("compacted")
                .withPartitions(1)
                .withSetting("cleanup.policy", "compact")
                .withSetting("segment.ms", "50")
                .withSetting("min.cleanable.dirty.ratio", "0"));
    shop.write(
        IntStream.range(0, 1_000)
            .mapToObj(i -> NewRecord.of("compacted", "value").withKey("key " + Math.min(i, 10)))
            .toArray(NewRecord[]::new));
    eventually(
        () -> {
          shop.write(NewRecord.of("compacted", "value").withKey("last"));
          assertThat(offsets(1, "compacted&limit=3&before=999")).isNotEmpty().endsWith(9L);
          assertThat(get(1, "topic?name=compacted").at("/summary/compacted").asBoolean()).isTrue();
        });
  }

  @Test
  void recordsAreTextOrBytesAndLongOnesAreCutBetweenCharacters() throws Exception {
    shop.topic("kinds", 1);
    shop.write(
        NewRecord.of("kinds", "<b>\"é\"\n😀")
            .withKey("k")
            .withHeaders(List.of(new Header("trace", null))),
        NewRecord.of("kinds", new byte[] {8, 1}).withKey(new byte[] {(byte) 0xff}),
        NewRecord.of("kinds", (byte[]) null).withKey(""),
        NewRecord.of("kinds", "€".repeat(50_000)));
    for (int node = 1; node <= 3; node++) {
      JsonNode records = get(node, "records?topic=kinds").get("records");
      assertThat(records.at("/0/value/text").asText()).isEqualTo("<b>\"é\"\n😀");
      assertThat(records.at("/0/headers")).isEqualTo(json("[{'name':'trace','value':null}]"));
      assertThat(records.at("/1/value"))
          .isEqualTo(json("{'size':2,'truncated':false,'text':null,'base64':'CAE='}"));
      assertThat(records.at("/1/key/base64").asText()).isEqualTo("/w==");
      assertThat(records.at("/2/value").isNull()).isTrue();
      assertThat(records.at("/2/key/size").asInt(-1)).isZero();
      assertThat(records.at("/3/value/truncated").asBoolean()).isTrue();
      assertThat(records.at("/3/value/text").asText()).isEqualTo("€".repeat(6_990));
    }
    assertThat(get(1, "records?topic=kinds&limit=1").at("/records/0/value/text").asText())
        .hasSize(50_000);
  }

  @Test
  void aRecordShowsItsFirstHeadersAndCountsThemAll() throws Exception {
    shop.topic("headed", 1);
    shop.write(
        NewRecord.of("headed", "v")
            .withHeaders(Collections.nCopies(100_001, new Header("h", null))));
    JsonNode record = get(1, "records?topic=headed").at("/records/0");
    assertThat(record.get("headers")).hasSize(100);
    assertThat(record.get("headerCount").asInt()).isEqualTo(100_001);
  }

  @Test
  void aPageOfRecordsThatExpandToMegabytesEndsEarlyAndSaysWhereToGoOn() throws Exception {
    shop.topic("large", 1);
    NewRecord[] records = new NewRecord[24];
    Arrays.fill(records, NewRecord.of("large", new byte[1_000_000]));
    shop.write(records);
    JsonNode page = get(1, "records?topic=large&offset=0");
    assertThat(page.get("records")).hasSize(17);
    assertThat(page.get("nextOffset").asLong()).isEqualTo(17);
    assertThat(offsets(1, "large")).endsWith(23L);
  }

  @Test
  void aGroupOfAnyNameHasItsOwnersItsLagAndAWarning() throws Exception {
    String id = "../a b&c=<d>/%";
    shop.topic("read", 2);
    shop.fill("read", 30);
    try (Producer producer = shop.client().producer()) {
      producer.sendAsync(NewRecord.of("read", "never committed").withPartition(1)).join();
    }
    shop.commit(id, "read", 5);
    shop.commit("far ahead", "read", Long.MAX_VALUE - 1);
    shop.client().admin().deleteRecords(new TopicPartition("read", 0), 8);
    try (Consumer member = shop.join(id, "read")) {
      for (int node = 1; node <= 3; node++) {
        JsonNode group = get(node, "group?id=" + URLEncoder.encode(id, UTF_8));
        assertThat(group.at("/summary/lag/records").asLong()).isEqualTo(22);
        assertThat(group.at("/summary/lag/warning").asText())
            .isEqualTo("3 records were deleted before the group read them.");
        assertThat(group.at("/members/0/clientId").asText()).isEqualTo("flotilla-java");
        assertThat(group.findValuesAsText("owner"))
            .hasSize(2)
            .containsOnly(group.at("/members/0/id").asText());
        assertThat(group.at("/partitions/1/lag").isNull()).isTrue();
        assertThat(group.at("/summary/lag/uncommittedPartitions").asInt()).isOne();
        assertThat(get(node, "group?id=far+ahead").at("/partitions/0/committedOffset").asLong())
            .isEqualTo(Long.MAX_VALUE - 1);
        assertThat(fetch(node, "/api/group?id=none").statusCode()).isEqualTo(404);
      }
      assertThat(where(get(2, "groups").get("groups"), "id", id).at("/lag/deletedUnread").asLong())
          .isEqualTo(3);
      eventually(
          () -> {
            assertThat(
                    where(get(3, "groups?hurry=1").get("groups"), "id", id)
                        .at("/lag/records")
                        .asLong())
                .isEqualTo(22);
            assertThat(
                    get(3, "group?id=far+ahead&hurry=1")
                        .at("/summary/lag/overshotPartitions")
                        .asInt())
                .isOne();
          });
    }
  }

  @Test
  void aGroupIsWarnedOnlyOnceItsUnreadRecordsNearALimitOfRetention() throws Exception {
    shop.topic("kept", 1);
    shop.write(
        NewRecord.of("kept", "old").withTimestamp(Instant.now().minus(Duration.ofHours(160))));
    shop.fill("kept", 99);
    shop.commit("late", "kept", 0);
    shop.commit("early", "kept", 1);
    assertThat(get(1, "group?id=late").at("/summary/lag/warning").asText()).contains("soon");
    assertThat(get(1, "group?id=early").at("/summary/lag/warning").isNull()).isTrue();

    shop.client()
        .admin()
        .createTopic(
            NewTopic.named("small").withPartitions(1).withSetting("retention.bytes", "200"));
    shop.fill("small", 100);
    shop.commit("late in size", "small", 0);
    shop.commit("early in size", "small", 99);
    assertThat(get(1, "group?id=late+in+size").at("/summary/lag/warning").asText())
        .contains("soon");
    assertThat(get(1, "group?id=early+in+size").at("/summary/lag/share").asDouble())
        .isStrictlyBetween(0.0, 0.9);
  }

  @Test
  void trafficOfEveryNodeShowsOnOne() {
    shop.topic("busy", 1);
    int leader = shop.client().admin().topic("busy").partitions().get(0).leader().orElseThrow();
    eventually(
        () -> {
          shop.fill("busy", 10);
          JsonNode samples = get(leader % 3 + 1, "traffic").get("samples");
          assertThat(samples)
              .anySatisfy(
                  sample -> {
                    assertThat(sample.at("/nodes/" + (leader - 1) + "/rates/recordsIn").asDouble())
                        .isPositive();
                    assertThat(sample.at("/total/medianMillis").asDouble())
                        .isPositive()
                        .isLessThanOrEqualTo(sample.at("/total/p99Millis").asDouble());
                  });
          assertThat(get(1, "traffic?after=" + Long.MAX_VALUE).get("samples")).isEmpty();
        });
  }

  @Test
  void aBadRequestGetsOneSentence() throws Exception {
    shop.topic("asked", 1);
    assertRefused("/api/topic", 400, "The parameter 'name' is missing.");
    assertRefused("/api/topic?name=none", 404, "Topic 'none' does not exist.");
    assertRefused("/api/records?topic=asked&partition=1", 404, "Topic 'asked' has no partition 1.");
    assertRefused(
        "/api/records?topic=asked&limit=201",
        400,
        "The parameter 'limit' takes a whole number from 1 to 200.");
    assertRefused(
        "/api/records?topic=asked&offset=1&time=1",
        400,
        "Give only one of offset, time and before.");
    assertThat(fetch(1, "/api/records?topic=asked&offset=x").statusCode()).isEqualTo(400);
    assertRefused("/api/other", 404, "There is no such endpoint.");
  }

  @Test
  void onlyTheConsolesOwnFilesAreServed() throws Exception {
    assertThat(fetch(1, "/").body()).contains("assets/js/main.js");
    assertThat(fetch(1, "/assets/js/main.js").headers().firstValue("Content-Type"))
        .contains("text/javascript; charset=utf-8");
    assertThat(fetch(1, "/assets/uplot/uPlot.esm.js").body())
        .contains("export { uPlot as default }");
    for (String path : List.of("js/", "js/none.js", "js/../icon.svg", "js/%2e%2e/icon.svg")) {
      assertRefused("/assets/" + path, 404, "The console has no such file.");
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void withANodeDownWhatCannotBeKnownIsMarkedSo() {
    shop.client().admin().createTopic(NewTopic.named("lone").withPartitions(1).withReplicas(1));
    shop.fill("lone", 3);
    shop.commit("stranded", "lone", 1);
    int dead = shop.client().admin().topic("lone").partitions().get(0).replicas().get(0);
    int node = dead % 3 + 1;
    FLOTILLA.cluster().halt(dead);
    eventually(
        () -> {
          JsonNode cluster = get(node, "cluster");
          assertThat(cluster.get("summary").asText())
              .isEqualTo("Node %d (%s) is down.", dead, FLOTILLA.cluster().address(dead));
          assertThat(cluster.at("/problems/1").asText())
              .isEqualTo("1 partition without a leader: lone-0.");
          assertThat(get(node, "placement").at("/nodes/" + (dead - 1)).toString())
              .contains("\"live\":false", "\"leaders\":0");
          assertThat(get(node, "topic?name=lone").get("summary").toString())
              .contains("NO_LEADER", "\"records\":null");
          assertThat(fetch(node, "/api/records?topic=lone").statusCode()).isEqualTo(503);
          JsonNode groups = get(node, "groups");
          assertThat(groups.get("complete").asBoolean()).isTrue();
          assertThat(where(groups.get("groups"), "id", "stranded").path("lag").toString())
              .contains(
                  "\"unknownPartitions\":1",
                  "\"records\":null",
                  "\"share\":null",
                  "\"deletedUnread\":null");
        });
  }

  private static List<String> consoleThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(it -> it.startsWith("flotilla-console"))
        .toList();
  }

  private static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(30))
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .untilAsserted(assertion);
  }

  private static List<Long> offsets(int node, String topicAndMore) throws Exception {
    return get(node, "records?topic=" + topicAndMore).findValues("offset").stream()
        .map(JsonNode::asLong)
        .toList();
  }

  private static JsonNode where(JsonNode array, String field, String value) {
    return array
        .valueStream()
        .filter(it -> it.get(field).asText().equals(value))
        .findFirst()
        .orElse(JSON.missingNode());
  }

  private static void assertRefused(String path, int status, String sentence) throws Exception {
    HttpResponse<String> response = fetch(1, path);
    assertThat(response.statusCode() + " " + response.body())
        .isEqualTo(status + " " + sentence + "\n");
  }

  private static JsonNode json(String withSingleQuotes) throws IOException {
    return JSON.readTree(withSingleQuotes.replace('\'', '"'));
  }

  private static JsonNode get(int node, String endpoint) throws Exception {
    HttpResponse<String> response = fetch(node, "/api/" + endpoint);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JSON.readTree(response.body());
  }

  private static HttpResponse<String> fetch(int node, String path) throws Exception {
    URI uri = URI.create("http://" + FLOTILLA.cluster().httpAddress(node) + path);
    return HTTP.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
  }
}
