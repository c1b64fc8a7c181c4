package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@code topic} commands. */
@ExtendWith(Nodes.Shared.class)
class TopicTest {
  private final Nodes nodes;

  TopicTest(Nodes nodes) {
    this.nodes = nodes;
  }

  @Test
  void aTopicIsCreatedDescribedAlteredAndDeleted() throws IOException {
    assertThat(nodes.run("topic create life -p 2 --set retention.ms=60000").rows())
        .containsExactly("TOPIC PARTITIONS REPLICAS", "life 2 3");
    nodes.produce("life -p 1", "a b c");
    assertThat(nodes.run("topic list -o json").out())
        .contains("{\"topic\":\"life\",\"partitions\":2,\"replicas\":3}");
    await()
        .untilAsserted(
            () ->
                assertThat(nodes.run("topic describe life").rows())
                    .contains(
                        "PARTITION LEADER EPOCH REPLICAS ISR LOG-START LOG-END",
                        "retention.ms 60000 topic")
                    .anyMatch(row -> row.matches("1 [123] \\d+ \\d,\\d,\\d \\d,\\d,\\d 0 3")));

    InProcess altered =
        nodes.run(
            "topic alter life -p 3 --unset retention.ms --set cleanup.policy=compact -o json");
    assertThat((List<?>) altered.json().get("partitions")).hasSize(3);
    assertThat(altered.out()).contains("\"value\":\"compact\"").doesNotContain("retention.ms");
    nodes.start("topic alter life -p 1").failsSaying("has 3 partitions and cannot shrink");

    assertThat(nodes.run("topic delete life --yes").rows()).contains("life deleted");
    await().untilAsserted(() -> assertThat(nodes.run("topic list").out()).doesNotContain("life"));
  }

  @Test
  void creatingTwiceFailsUnlessThatIsAllowed() {
    nodes.run("topic create twice -r 1");

    nodes.start("topic create twice").failsSaying("twice", "exists");
    assertThat(nodes.run("topic create twice --if-not-exists").rows()).contains("twice 1 1");
  }

  @Test
  void deletingAsksFirstAndAMisspelledNameSavesAll() {
    nodes.run("topic create precious");

    assertThat(nodes.start("topic delete precious").exitsWith(2).err()).contains("--yes");
    nodes.command().typing("\n").start("topic delete precious").exitsWith(1);
    nodes.start("topic delete precious zzz --yes").failsSaying("zzz", "topic list");
    nodes.run("topic describe precious");

    assertThat(nodes.command().typing(" Yes\r\n").run("topic delete precious").err())
        .contains("Delete precious");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          topic create bad/name                       | bad/name
          topic create many-replicas -r 4             | 4
          topic create bad-value --set retention.ms=x | retention.ms
          topic create bad-key --set retension.ms=1   | retension.ms
          topic describe absent                       | absent
          topic alter absent -p 2                     | absent
          consume absent                              | absent
          perf consume absent                         | absent
          """)
  void aRefusalNamesItsCause(String arguments, String word) {
    assertThat(nodes.start(arguments).failsSaying(word).out()).isEmpty();
  }
}
