package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.client.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The {@code group} commands, and {@code consume --group}. */
@ExtendWith(Nodes.Shared.class)
class GroupTest {
  private final Nodes nodes;

  GroupTest(Nodes nodes) {
    this.nodes = nodes;
  }

  @Test
  void aGroupGoesOnAfterTheLastRecordThatWasPrinted() {
    nodes.produce("jobs", "a b c d");

    assertThat(nodes.run("consume jobs -g workers --from-beginning -n 1").out()).isEqualTo("a\n");

    assertThat(nodes.run("group list").rows()).contains("workers empty consumer");
    assertThat(nodes.run("group describe workers").rows())
        .contains(
            "TOTAL-LAG 3", "GROUP TOPIC PARTITION OFFSET LOG-END LAG LAG-TIME RETENTION OWNER")
        .anyMatch(row -> row.matches("workers jobs 0 1 4 3 \\S+s 0.0% -"));
    assertThat(nodes.run("consume jobs -g workers --to-end").out()).isEqualTo("b\nc\nd\n");
    assertThat(nodes.run("consume jobs -g workers --to-end").out()).isEmpty();
  }

  @Test
  void resetMovesAGroupOnlyWhenItIsMeantTo() {
    nodes.produce("replay", "a b c");
    nodes.start("group reset again --to-end -y").failsSaying("no offsets", "--topic");
    assertThat(nodes.run("group reset again -t replay --to-offset 99 -y").rows())
        .contains("again replay 0 - 3");

    assertThat(nodes.run("group reset again --to-beginning --dry-run").rows())
        .contains("again replay 0 3 0");
    nodes.start("group reset again --to-beginning").exitsWith(2);
    assertThat(nodes.command().typing("y\n").run("group reset again --to-offset 1").err())
        .containsPattern("replay +0 +3 +1");
    assertThat(nodes.run("consume replay -g again -e").out()).isEqualTo("b\nc\n");
    assertThat(nodes.run("group reset again --to-time 1h -y").rows())
        .contains("again replay 0 3 0");

    nodes.run("group delete again --yes");
    nodes.start("group describe again").failsSaying("again", "group list");
  }

  @Test
  void watchShowsAMemberComeAndGoAndAGroupInUseIsLeftAlone() {
    nodes.produce("live", "a");
    InProcess member = nodes.start("consume live -g busy --from-beginning");
    await().until(() -> member.out().equals("a\n"));

    InProcess watch = nodes.start("group describe busy --watch --interval 50ms -o json");
    await().until(() -> watch.out().contains("\"owner\":\"flotilla-cli-"));
    nodes.start("group delete busy -y").failsSaying("1 member");
    nodes.start("group reset busy -t live --to-beginning -y").failsSaying("has members");

    member.interrupt();
    await().until(() -> watch.out().contains("\"state\":\"empty\""));
    assertThat(watch.interrupt().rows())
        .last()
        .asString()
        .contains("\"offset\":1", "\"lag\":0", "\"owner\":null");
  }

  @Test
  void describeWarnsOfRecordsThatWereDeletedUnread() {
    nodes.produce("fleeting", "a b c");
    nodes.run("group reset late -t fleeting --to-beginning -y");
    nodes.client().admin().deleteRecords(new TopicPartition("fleeting", 0), 2);

    assertThat(nodes.run("group describe late").err())
        .contains("fleeting-0: 2 records were deleted");
  }

  @Test
  void aNameCannotSteerTheTerminal() {
    nodes.run("topic create plain");
    nodes.run("group reset -t plain --to-end -y", "odd\033[2J\n%s");

    assertThat(nodes.run("group list").out()).contains("odd\\x1b[2J\\x0a%s");
  }
}
