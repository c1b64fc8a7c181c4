package io.flotilla.testkit.compatibility;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.testkit.ProcessCluster;
import io.flotilla.testkit.compatibility.Tool.Running;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients in C, Python and JavaScript, on their default settings, in groups on three nodes. */
@Tag("compatibility")
class OtherClientsTest {
  /** Debian's Python packages are installed for this one, which need not be first on the PATH. */
  private static final String PYTHON = "/usr/bin/python3";

  private static final int PARTITIONS = 4;

  /** Enough that each client's partitioner reaches every partition. */
  private static final int KEYS = 40;

  private static final String PROBE = "probe";

  private static ProcessCluster cluster;
  private static Admin admin;

  @TempDir private Path scratch;

  @BeforeAll
  static void startCluster(@TempDir Path directory) {
    cluster = ProcessCluster.start(directory, 3, Map.of());
    admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrap()));
  }

  @AfterAll
  static void stopCluster() {
    admin.close();
    cluster.close();
  }

  @Test
  void kcat() throws Exception {
    Tool kcat = Tool.kcat(cluster.bootstrap(), scratch);
    eachRecordIsReadOnceAsMembersComeAndGo(
        new Client("kcat", kcat, "-P -K: -t kcat", "-u -G kcat kcat"));
  }

  @Test
  void kafkaPython() throws Exception {
    eachRecordIsReadOnceAsMembersComeAndGo(script(PYTHON, "with_kafka_python.py"));
  }

  @Test
  void confluentKafka() throws Exception {
    eachRecordIsReadOnceAsMembersComeAndGo(script(PYTHON, "with_confluent_kafka.py"));
  }

  @Test
  void kafkaJs() throws Exception {
    eachRecordIsReadOnceAsMembersComeAndGo(script("node", "with_kafkajs.js"));
  }

  private static void eachRecordIsReadOnceAsMembersComeAndGo(Client client) throws Exception {
    admin.createTopics(List.of(new NewTopic(client.name, PARTITIONS, (short) 3))).all().get();
    try (Running first = client.join()) {
      // By default a new group starts at the end, and only a record shows that it has found it.
      awaitShares(client, PARTITIONS);
      eventually()
          .untilAsserted(
              () -> {
                List<String> probes = client.write(PROBE);
                assertThat(first.lines()).containsAll(probes);
              });
      List<String> written = new ArrayList<>(client.write("alone"));
      awaitReadOnce(written, first);

      try (Running second = client.join()) {
        awaitShares(client, PARTITIONS / 2, PARTITIONS / 2);
        written.addAll(client.write("shared"));
        awaitReadOnce(written, first, second);
        assertThat(second.lines()).isNotEmpty().hasSizeLessThan(KEYS);

        first.stop();
        awaitShares(client, PARTITIONS);
        written.addAll(client.write("inherited"));
        awaitReadOnce(written, first, second);
        second.stop();
      }
    }

    List<String> missed = client.write("missed");
    try (Running third = client.join()) {
      awaitReadOnce(missed, third);
    }
  }

  /** Waits until the group's members own these numbers of partitions. */
  private static void awaitShares(Client client, Integer... shares) {
    eventually()
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              var groups = admin.describeConsumerGroups(List.of(client.name)).all().get();
              assertThat(groups.get(client.name).members())
                  .map(member -> member.assignment().topicPartitions().size())
                  .containsExactly(shares);
            });
  }

  private static void awaitReadOnce(List<String> written, Running... members) {
    eventually()
        .untilAsserted(
            () -> assertThat(readBy(members)).containsExactlyInAnyOrderElementsOf(written));
  }

  private static Stream<String> readBy(Running... members) throws IOException {
    List<String> read = new ArrayList<>();
    for (Running member : members) {
      read.addAll(member.lines());
    }
    return read.stream().filter(value -> !value.startsWith(PROBE));
  }

  private static ConditionFactory eventually() {
    return await().atMost(Duration.ofSeconds(40));
  }

  private Client script(String interpreter, String file) {
    Tool tool = Tool.script(interpreter, file, cluster.bootstrap(), scratch);
    return new Client(file, tool, "produce " + file, "consume " + file);
  }

  /** A tool and its arguments for either role. Its topic and its group both have its name. */
  private record Client(String name, Tool tool, String produce, String consume) {
    /** Writes a record for each key, and returns their values. */
    List<String> write(String round) throws Exception {
      List<String> values = IntStream.range(0, KEYS).mapToObj(key -> round + "-" + key).toList();
      tool.feed(
          IntStream.range(0, KEYS)
              .mapToObj(key -> key + ":" + values.get(key) + "\n")
              .collect(joining()),
          produce);
      return values;
    }

    Running join() throws IOException {
      return tool.start("", consume);
    }
  }
}
