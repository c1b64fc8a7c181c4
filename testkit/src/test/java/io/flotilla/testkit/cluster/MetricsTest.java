package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.client.Acks;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import io.flotilla.testkit.EmbeddedCluster;
import io.flotilla.testkit.http.Page;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With -DupdateDocs, it rewrites the table of metrics in docs/monitoring.md. */
class MetricsTest {
  private static final Path MANUAL = Path.of("../docs/monitoring.md");
  private static final String TABLE_START =
      "| Metric | Type | Labels | Meaning |\n| --- | --- | --- | --- |\n";
  private static final Pattern FAMILY =
      Pattern.compile("(?m)^# HELP (\\S+) (.*)\n# TYPE \\S+ (\\w+)\n(.*)");
  private static final Pattern LABEL = Pattern.compile("[{,](?!le=)(\\w+)=\"");

  @TempDir static Path directory;
  private static EmbeddedCluster cluster;
  private static Clients clients;

  @BeforeAll
  static void start() {
    cluster = EmbeddedCluster.start(directory, 3, Map.of("offsets.topic.num.partitions", "3"));
    clients = new Clients(cluster);
  }

  @AfterAll
  static void stop() {
    clients.close();
    cluster.close();
  }

  @Test
  void countsTheRecordsAndErrorsOfBothProtocols() throws Exception {
    clients.create("counted", 1);
    clients.writeToAll("counted", "by Kafka");
    try (FlotillaClient client = FlotillaClient.connect(cluster.grpcBootstrap());
        Producer producer = client.producer(ProducerOptions.defaults().withAcks(Acks.LEADER))) {
      producer.send(NewRecord.of("counted", "by gRPC"));
      assertThatThrownBy(() -> client.admin().topic("missing")).hasMessageContaining("missing");
      client.admin().alterSettings("counted", Map.of("max.message.bytes", "100"), Set.of());
      assertThatThrownBy(() -> producer.send(NewRecord.of("counted", "x".repeat(200)))).isNotNull();
      assertThat(scrape().sum("flotilla_connections", "grpc")).isPositive();
    }
    assertThatThrownBy(() -> clients.writeToAll("counted", "x".repeat(200))).isNotNull();
    assertThat(clients.read("counted", 0)).hasSize(2);

    eventually()
        .untilAsserted(
            () -> {
              Page page = scrape();
              double stored = page.values("flotilla_replica_size_bytes", "counted").get(0);
              assertThat(page.sum("flotilla_produced_records_total", "counted")).isEqualTo(2);
              assertThat(page.sum("flotilla_fetched_records_total", "counted")).isEqualTo(2);
              assertThat(page.sum("flotilla_produced_bytes_total", "counted")).isEqualTo(stored);
              assertThat(page.sum("flotilla_fetched_bytes_total", "counted")).isEqualTo(stored);
              assertThat(page.sum("flotilla_produce_latency_seconds_count", "acks=\"1\""))
                  .isEqualTo(1);
              assertThat(page.sum("flotilla_produce_latency_seconds_sum", "all"))
                  .isBetween(1e-5, 60.0);
              assertThat(page.sum("flotilla_group_commit_bytes_sum")).isGreaterThan(3 * stored);
              assertThat(page.sum("flotilla_errors_total", "kafka", "Produce", "MESSAGE_TOO_LARGE"))
                  .isEqualTo(1);
              assertThat(page.sum("flotilla_errors_total", "grpc", "Produce", "RECORD_TOO_LARGE"))
                  .isEqualTo(1);
              assertThat(page.sum("flotilla_errors_total", "grpc", "UNKNOWN_TOPIC")).isPositive();
              assertThat(page.sum("flotilla_connections", "grpc")).isZero();
            });
  }

  @Test
  void lagComesFromOneNodeAndEndsWithItsGroupOrTopic() throws Exception {
    String escaped = "group=\"a \\\"b\\\"} 1\\nc\\\\ é\"";
    writeFourRecords("lagged");
    commit("a \"b\"} 1\nc\\ é", "lagged", 3);
    commit("short-lived", "lagged", 4);
    eventually()
        .untilAsserted(
            () -> {
              Page page = scrape();
              assertThat(page.text())
                  .contains(
                      "flotilla_group_lag_records{"
                          + escaped
                          + ",partition=\"0\",topic=\"lagged\"} 1.0\n");
              assertThat(page.values("flotilla_group_lag_records", "lagged"))
                  .containsExactlyInAnyOrder(0.0, 1.0);
              assertThat(page.sum("flotilla_group_lag_retention_ratio", escaped))
                  .isStrictlyBetween(0.0, 120.0 / Duration.ofDays(7).toSeconds());
              assertThat(page.sum("flotilla_group_lag_seconds", escaped))
                  .isStrictlyBetween(0.0, 120.0);
            });

    clients.admin().deleteConsumerGroups(List.of("short-lived")).all().get();
    eventually().untilAsserted(() -> assertThat(scrape().text()).doesNotContain("short-lived"));
    clients.admin().deleteTopics(List.of("lagged")).all().get();
    eventually().untilAsserted(() -> assertThat(scrape().text()).doesNotContain("lagged"));
  }

  @Test
  void showsTheLossOfANodeAndItsRepair() throws Exception {
    clients.create(new NewTopic("only-on-3", Map.of(0, List.of(3))));
    clients.create(
        new NewTopic("strict", Map.of(0, List.of(1, 2, 3)))
            .configs(Map.of("min.insync.replicas", "3")));
    clients.writeToAll("strict", "on all three");

    cluster.halt(3);
    try {
      eventually()
          .untilAsserted(
              () -> {
                Page page = Page.metricsOf(Stream.of(1, 2).map(cluster::httpAddress));
                assertThat(page.values("flotilla_reachable_nodes")).containsOnly(2.0);
                assertThat(page.values("flotilla_leaderless_partitions")).containsOnly(1.0);
                assertThat(page.sum("flotilla_under_replicated_partitions"))
                    .isEqualTo(page.sum("flotilla_leaders"));
                assertThat(page.sum("flotilla_under_min_in_sync_partitions")).isEqualTo(1);
                assertThat(page.values("flotilla_partition_in_sync_replicas", "strict"))
                    .containsExactly(2.0);
                assertThat(page.sum("flotilla_in_sync_shrinks_total")).isPositive();
                assertThat(page.sum("flotilla_elections_won_total"))
                    .isBetween(
                        page.sum("flotilla_leaders"), page.sum("flotilla_elections_started_total"));
              });
      Files.move(directory.resolve("node-3"), directory.resolve("lost"));
    } finally {
      cluster.start(3);
    }

    eventually()
        .untilAsserted(
            () -> {
              Page page = scrape();
              assertThat(page.values("flotilla_damaged_replicas")).containsExactly(0.0, 0.0, 1.0);
              assertThat(page.sum("flotilla_repairs_total")).isGreaterThanOrEqualTo(2);
              assertThat(page.values("flotilla_replica_lag_entries", "strict"))
                  .containsExactly(0.0, 0.0);
            });
    clients.admin().deleteTopics(List.of("only-on-3", "strict")).all().get();
  }

  @Test
  void theManualListsExactlyWhatIsServedAndTheAlertsUseNothingElse() throws Exception {
    writeFourRecords("listed");
    commit("overtaken", "listed", 1);
    clients
        .admin()
        .deleteRecords(Map.of(new TopicPartition("listed", 0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();
    assertThatThrownBy(() -> clients.create("listed", 1)).hasMessageContaining("already exists");
    Page page =
        eventually()
            .until(
                MetricsTest::scrape,
                it -> it.sum("flotilla_group_deleted_unread_records", "overtaken") == 1);

    String table =
        FAMILY
            .matcher(page.text())
            .results()
            .map(MetricsTest::rowOf)
            .distinct()
            .sorted()
            .collect(joining());
    String manual = Files.readString(MANUAL);
    int start = manual.indexOf(TABLE_START) + TABLE_START.length();
    String expected =
        manual.substring(0, start)
            + table
            + manual.substring(manual.indexOf("\n\n", start - 1) + 1);
    if (Boolean.getBoolean("updateDocs")) {
      Files.writeString(MANUAL, expected);
    }
    assertThat(MANUAL).as("the manual; -DupdateDocs rewrites it").hasContent(expected);

    String alerts = Files.readString(Path.of("../cli/src/dist/monitoring/alerts.yml"));
    assertThat(matches("\\b((?:flotilla|jvm|process)_\\w+)", alerts))
        .allMatch(name -> !page.values(name).isEmpty());
    assertThat(matches("alert: (\\w+)", alerts))
        .isEqualTo(matches("(?m)^\\| `(Flotilla\\w+)`", manual));
  }

  private static String rowOf(MatchResult family) {
    String labels =
        LABEL.matcher(family.group(4)).results().map(it -> it.group(1)).collect(joining(", "));
    return "| `%s` | %s | %s | %s |\n"
        .formatted(family.group(1), family.group(3), labels, family.group(2));
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(it -> it.group(1)).toList();
  }

  private static void writeFourRecords(String topic) throws Exception {
    clients.create(topic, 1);
    try (var producer = clients.producer()) {
      IntStream.range(0, 4).forEach(i -> producer.send(new ProducerRecord<>(topic, "record")));
    }
  }

  private static void commit(String group, String topic, long offset) throws Exception {
    clients
        .admin()
        .alterConsumerGroupOffsets(
            group, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(offset)))
        .all()
        .get();
  }

  private static Page scrape() {
    return Page.metricsOf(cluster.nodeIds().stream().map(cluster::httpAddress));
  }
}
