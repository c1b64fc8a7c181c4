package io.flotilla.testkit.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.testkit.ProcessCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** kcat and Kafka's command-line tools, unchanged, against three nodes. */
@Tag("compatibility")
class StockToolsTest {
  private static ProcessCluster cluster;

  @TempDir private Path scratch;

  @BeforeAll
  static void startCluster(@TempDir Path directory) {
    cluster = ProcessCluster.start(directory, 3, Map.of("log.cleaner.backoff.ms", "50"));
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @Test
  void kcatListsEveryNode() throws Exception {
    assertThat(kcat().run("-L"))
        .contains("3 brokers", cluster.address(1), cluster.address(2), cluster.address(3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
  void kcatReadsBackKeysHeadersAndNulls(String codec) throws Exception {
    String text = "abc".repeat(100);
    kcat().feed("a:" + text + "\nb:\n", "-P -K: -Z -H from=kcat -z " + codec + " -t " + codec);

    assertThat(kcat().run("-C -e -Z -f %o,%k,%s,%h\\n -t " + codec).lines())
        .containsExactly("0,a," + text + ",from=kcat", "1,b,NULL,from=kcat");
  }

  @ParameterizedTest
  @ValueSource(strings = {"acks=0", "acks=1", "enable.idempotence=true"})
  void kcatProducesAtEachLevel(String level) throws Exception {
    String topic = level.replace('=', '-');
    kcat().feed("first\n", "-P -t " + topic);
    kcat().feed("second\nthird\n", "-P -X " + level + " -t " + topic);

    assertThat(kcat().run("-C -o 1 -c 2 -t " + topic).lines()).containsExactly("second", "third");
    assertThat(kcat().run("-Q -t " + topic + ":0:-1")).contains("offset 3");
  }

  @Test
  void topicsCreatesGrowsDescribesListsAndDeletes() throws Exception {
    Tool topics = kafka("TopicCommand");
    topics.run("--create --topic orders --partitions 2 --config retention.ms=60000");
    topics.run("--alter --topic orders --partitions 3");

    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () ->
                assertThat(topics.run("--describe --topic orders"))
                    .contains("PartitionCount: 3", "ReplicationFactor: 3", "retention.ms=60000")
                    .containsPattern("Partition: 2\\s+Leader: \\d\\s.*Isr: \\d,\\d,\\d"));
    assertThat(topics.run("--list").lines()).contains("orders");
    topics.run("--delete --topic orders");
    await().untilAsserted(() -> assertThat(kcat().run("-L")).doesNotContain("orders"));
  }

  @Test
  void topicsShowsWhyATopicIsRefused() throws Exception {
    Tool.Result refused =
        kafka("TopicCommand")
            .attempt("", "--create --topic table --config remote.storage.enable=true");

    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.out()).contains("remote.storage.enable", "no tiered storage");
  }

  @Test
  void configsChangesATopicAndDescribesItAndANode() throws Exception {
    kcat().feed("x\n", "-P -t tuned");
    Tool configs = kafka("ConfigCommand");
    configs.run("--alter --topic tuned --add-config min.insync.replicas=3,retention.ms=1000");
    configs.run("--alter --topic tuned --delete-config retention.ms");

    assertThat(configs.run("--describe --topic tuned"))
        .contains("min.insync.replicas=3")
        .doesNotContain("retention.ms");
    assertThat(configs.run("--describe --broker 2 --all")).contains("node.id=2");
  }

  @Test
  void deleteRecordsMovesTheStartForKcat() throws Exception {
    kcat().feed("a\nb\nc\n", "-P -t trimmed");
    Path offsets =
        Files.writeString(
            scratch.resolve("offsets.json"),
            """
            {"version": 1, "partitions": [{"topic": "trimmed", "partition": 0, "offset": 2}]}
            """);

    assertThat(kafka("DeleteRecordsCommand").run("--offset-json-file " + offsets))
        .containsPattern("trimmed-0\\s+low_watermark: 2");

    assertThat(kcat().run("-C -e -t trimmed").lines()).containsExactly("c");
  }

  @Test
  void logDirsListsTheReplicaOnEveryNode() throws Exception {
    kcat().feed("x\n", "-P -t sized");

    String described = kafka("LogDirsCommand").run("--describe --topic-list sized");

    assertThat(described.split("\"broker\"")).hasSize(4);
    assertThat(described).contains("\"partition\":\"sized-0\"").containsPattern("\"size\":[1-9]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "gzip", "snappy", "lz4", "zstd"})
  void kcatReadsATopicThatConfigsMadeCompactToItsEnd(String codec) throws Exception {
    String topic = "table-" + codec;
    kcat().feed("z:0\n", "-P -K: -t " + topic);
    kafka("ConfigCommand")
        .run(
            "--alter --topic %s --add-config cleanup.policy=[compact,delete],compression.type=%s,segment.ms=50,delete.retention.ms=0,min.cleanable.dirty.ratio=0"
                .formatted(topic, codec));

    kcat().feed("a:1\nb:1\na:2\n", "-P -K: -t " + topic);
    kcat().feed("z:\n", "-P -K: -Z -t " + topic);

    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () ->
                assertThat(kcat().run("-C -e -f %o,%k,%s\\n -t " + topic).lines())
                    .containsExactly("2,b,1", "3,a,2"));
  }

  @Test
  void consoleProducerWritesWhatKcatReads() throws Exception {
    kafka("ConsoleProducer").feed("one\ntwo\n", "--topic console");

    assertThat(kcat().run("-C -e -t console").lines()).containsExactly("one", "two");
  }

  @Test
  void getOffsetsCountsWhatProducerPerfWrote() throws Exception {
    assertThat(
            kafka("ProducerPerformance")
                .run("--topic perf --num-records 20000 --record-size 100 --throughput -1"))
        .contains("20000 records sent");

    Tool getOffsets = kafka("GetOffsetShell");
    assertThat(getOffsets.run("--topic perf").lines()).containsExactly("perf:0:20000");
    assertThat(getOffsets.run("--topic perf --time earliest").lines()).containsExactly("perf:0:0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void consoleConsumerResumesWhereItsGroupStopped(String protocol) throws Exception {
    String name = "resumed-" + protocol;
    kcat().feed("a\nb\nc\n", "-P -t " + name);
    Tool consumer = kafka("consumer.ConsoleConsumer");
    String member = consoleMember(name, protocol);

    assertThat(consumer.run(member + " --max-messages 2").lines()).containsExactly("a", "b");
    assertThat(consumer.run(member + " --max-messages 1").lines()).containsExactly("c");
  }

  @ParameterizedTest
  @CsvSource({"classic,range", "consumer,uniform"})
  void consumerGroupsDescribesALiveGroupAndCannotDeleteIt(String protocol, String assignor)
      throws Exception {
    String name = "live-" + protocol;
    kcat().feed("a\n", "-P -t " + name);
    Tool groups = kafka("consumer.group.ConsumerGroupCommand");

    try (Tool.Running member =
        kafka("consumer.ConsoleConsumer").start("", consoleMember(name, protocol))) {
      await().atMost(Duration.ofSeconds(30)).until(() -> member.lines().contains("a"));

      assertThat(groups.run("--describe --state --group " + name))
          .containsPattern(assignor + " +Stable +1");
      assertThat(groups.run("--describe --members --verbose --group " + name))
          .containsPattern("/127.0.0.1 +console-consumer +1 .*" + name + ":0");
      assertThat(groups.attempt("", "--delete --group " + name).toString())
          .contains("GroupNotEmptyException");
    }
  }

  @Test
  void consumerGroupsListsShowsLagResetsAndDeletes() throws Exception {
    kcat().feed("a\nb\nc\n", "-P -t bills");
    Tool groups = kafka("consumer.group.ConsumerGroupCommand");
    String read = "-G billing -X auto.offset.reset=earliest -e bills";
    assertThat(kcat().run(read).lines()).containsExactly("a", "b", "c");
    assertThat(groups.run("--list").lines()).contains("billing");

    groups.run("--reset-offsets --group billing --topic bills --shift-by -2 --execute");
    assertThat(groups.run("--describe --group billing"))
        .containsPattern("billing +bills +0 +1 +3 +2 ");
    assertThat(kcat().run(read).lines()).containsExactly("b", "c");

    assertThat(groups.run("--delete --group billing")).contains("was successful");
    assertThat(groups.run("--list").lines()).doesNotContain("billing");
    assertThat(kcat().run(read).lines()).containsExactly("a", "b", "c");
  }

  @Test
  void consumerPerfReadsEveryRecord() throws Exception {
    kcat().feed("record\n".repeat(20_000), "-P -t drained");

    String report = kafka("ConsumerPerformance").run("--topic drained --num-records 20000");

    assertThat(report).contains("data.consumed.in.nMsg", ", 20000, ").doesNotContain("WARNING");
  }

  /** The console consumer's arguments for a group and a topic of the same name. */
  private static String consoleMember(String name, String protocol) {
    return "--topic %s --group %s --from-beginning --command-property group.protocol=%s"
        .formatted(name, name, protocol);
  }

  private Tool kcat() {
    return Tool.kcat(cluster.bootstrap(), scratch);
  }

  private Tool kafka(String mainClass) throws IOException {
    return Tool.kafka(mainClass, cluster.bootstrap(), scratch);
  }
}
