package io.flotilla.node.cluster.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.node.cluster.ClusterException.Reason;
import io.flotilla.node.cluster.decision.Answer;
import io.flotilla.node.cluster.decision.Call;
import io.flotilla.node.cluster.decision.Command;
import io.flotilla.node.cluster.decision.Reply;
import io.flotilla.node.metadata.Endpoint;
import io.flotilla.node.metadata.Entry;
import io.flotilla.node.metadata.Event;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.SettingsChange;
import io.flotilla.node.metadata.Topic;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CodecTest {
  private static final UUID ID = new UUID(1, 2);
  private static final Map<String, String> SETTINGS = Map.of("k", "\u00e9");
  private static final Registration NODE =
      new Registration(new Member(3, new UUID(4, 5)), Map.of("L", new Endpoint("h", 9)));
  private static final List<Partition> PARTITIONS =
      List.of(new Partition(0, new LogId(5), List.of(new Member(3, new UUID(6, 7)))));
  private static final Topic TOPIC = new Topic(ID, "t", PARTITIONS, SETTINGS);
  private static final Event.CommandCompleted COMPLETED =
      new Event.CommandCompleted(ID, TOPIC.summary());
  private static final List<Event> EVENTS =
      List.of(
          new Event.NodeRegistered(NODE),
          new Event.TopicCreated(TOPIC),
          new Event.PartitionsAdded(ID, PARTITIONS),
          new Event.SettingsReplaced(ID, SETTINGS),
          new Event.TopicDeleted(ID),
          new Event.ProducerIdsReserved(1_000),
          COMPLETED,
          new Event.Snapshot(List.of(NODE), List.of(TOPIC), 9, 1_000, List.of(COMPLETED)));

  @Test
  void everyKindOfEventComesBackFromABatch() {
    List<Entry> entries = List.of(new Entry(7, EVENTS), new Entry(8, List.of()));

    assertThat(stored(entries.stream().map(EntryCodec::encode).toList())).isEqualTo(entries);
    assertCovers(EVENTS, Event.class);
  }

  @Test
  void whatFormatOneStoredCanStillBeRead() {
    String id = "0000000000000001 0000000000000002";
    String partitions =
        "00000001 00000000 0000000000000005 00000001 00000003 0000000000000006 0000000000000007";
    String settings = "00000001 000000016b 00000002c3a9";
    String node =
        "00000003 0000000000000004 0000000000000005 00000001 000000014c 0000000168 00000009";
    String topic = id + "0000000174" + partitions + settings;
    String completed = id + id + "0000000174 00000001 00000001";
    String hex =
        String.join(
            "",
            "01 0000000000000007 00000008",
            "01" + node,
            "02" + topic,
            "03" + id + partitions,
            "04" + id + settings,
            "05" + id,
            "06 00000000000003e8",
            "07" + completed,
            "08 00000001" + node + "00000001" + topic,
            "0000000000000009 00000000000003e8 00000001" + completed);

    assertThat(stored(List.of(HexFormat.of().parseHex(hex.replace(" ", "")))))
        .containsExactly(new Entry(7, EVENTS));
  }

  @Test
  void aLaterFormatIsRefusedByItsNumber() {
    byte[] entry = EntryCodec.encode(new Entry(0, EVENTS));
    entry[0] = 2;

    assertThatIllegalArgumentException()
        .isThrownBy(() -> stored(List.of(entry)))
        .withMessageContaining("has format 2");
  }

  @Test
  void anEntryOfAnyOtherLengthIsRefused() {
    byte[] entry = EntryCodec.encode(new Entry(0, EVENTS));
    for (int length = 0; length <= entry.length + 1; length++) {
      if (length != entry.length) {
        List<byte[]> damaged = List.of(Arrays.copyOf(entry, length));
        assertThatIllegalArgumentException().isThrownBy(() -> stored(damaged));
      }
    }
  }

  @Test
  void everyKindOfCallComesBack() {
    List<List<Integer>> assignments = List.of(List.of(2, 1), List.of());
    List<Command> commands =
        List.of(
            new Command.RegisterNode(NODE),
            new Command.CreateTopic(ID, new NewTopic("t", 4, -1, assignments, SETTINGS)),
            new Command.DeleteTopicByName("t"),
            new Command.DeleteTopicById(ID),
            new Command.AddPartitions("t", 9, assignments),
            new Command.AlterSettings("t", new SettingsChange(SETTINGS, Set.of("r"), true)),
            new Command.ReserveProducerIds());

    for (Command command : commands) {
      Call call = new Call.Proposal(ID, command, true);
      assertThat(CallCodec.decode(CallCodec.encode(call))).isEqualTo(call);
    }
    Call catchUp = new Call.CatchUp(1, 2, 3);
    assertThat(CallCodec.decode(CallCodec.encode(catchUp))).isEqualTo(catchUp);
    assertCovers(commands, Command.class);
  }

  @Test
  void everyKindOfAnswerComesBack() {
    List<Answer> answers =
        List.of(
            new Answer.Registered(),
            new Answer.TopicChanged(TOPIC.summary()),
            new Answer.ProducerIds(2_000, 1_000),
            new Answer.Refused(Reason.TOPIC_EXISTS, "It exists."),
            new Answer.Undecided());

    for (Answer answer : answers) {
      Reply reply = new Reply(answer, 42);
      assertThat(ReplyCodec.decode(ReplyCodec.encode(reply))).isEqualTo(reply);
    }
    assertCovers(answers, Answer.class);
  }

  private static List<Entry> stored(List<byte[]> entries) {
    return EntryCodec.entriesOf(EntryCodec.batchOf(entries, 0).nioBuffer()).stream()
        .map(EntryCodec.Stored::entry)
        .toList();
  }

  private static <T> void assertCovers(List<T> examples, Class<T> sealed) {
    assertThat(examples)
        .<Class<?>>map(Object::getClass)
        .containsExactlyInAnyOrderElementsOf(kindsOf(sealed).toList());
  }

  private static Stream<Class<?>> kindsOf(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(CodecTest::kindsOf)
        : Stream.of(type);
  }
}
