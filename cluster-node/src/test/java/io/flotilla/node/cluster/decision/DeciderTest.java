package io.flotilla.node.cluster.decision;

import static io.flotilla.node.cluster.Cluster.MAX_REPLICAS_PER_NODE;
import static io.flotilla.node.metadata.NewTopic.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.node.cluster.ClusterException.Reason;
import io.flotilla.node.cluster.decision.Call.Proposal;
import io.flotilla.node.metadata.Endpoint;
import io.flotilla.node.metadata.Entry;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.SettingsChange;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeciderTest {
  private static final List<Member> MEMBERS =
      Stream.of(1, 2, 3).map(id -> new Member(id, new UUID(0, id))).toList();

  private final Decider decider = new Decider(MEMBERS, 2, 3);
  private MetadataImage image = MetadataImage.EMPTY;
  private Set<Integer> live = Set.of(1, 2, 3);

  @Test
  void aTopicWithNoCountsGetsTheDefaults() {
    Answer answer = run(create("orders", DEFAULT, DEFAULT));

    assertThat(answer).isEqualTo(new Answer.TopicChanged(image.topic("orders").summary()));
    assertThat(image.topic("orders").partitions())
        .hasSize(2)
        .allSatisfy(it -> assertThat(it.replicas()).hasSameElementsAs(MEMBERS));
  }

  @Test
  void aCommandThatIsSentAgainGetsItsFirstAnswerWhateverHappenedSince() {
    List<Proposal> proposals =
        Stream.of(
                create("orders", 1, 3),
                new Command.AddPartitions("orders", 2, List.of()),
                new Command.AlterSettings("orders", SettingsChange.replaceAll(Map.of("a", "1"))),
                new Command.DeleteTopicByName("orders"),
                create("orders", 5, 1))
            .map(command -> new Proposal(UUID.randomUUID(), command, false))
            .toList();
    List<Answer> first = proposals.stream().map(this::run).toList();
    MetadataImage before = image;

    List<Answer> again = proposals.stream().map(this::run).toList();

    assertThat(again).isEqualTo(first).hasOnlyElementsOfType(Answer.TopicChanged.class);
    assertThat(image).isSameAs(before);
  }

  @Test
  void aTopicThatIsCreatedAgainHasANewIdAndNewLogs() {
    run(create("orders", 2, 1));
    UUID firstId = image.topic("orders").id();
    run(new Command.DeleteTopicById(firstId));

    run(create("orders", 2, 1));

    assertThat(image.topic("orders").partitions())
        .map(Partition::logId)
        .containsExactly(new LogId(3), new LogId(4));
    assertRefused(new Command.DeleteTopicById(firstId), Reason.UNKNOWN_TOPIC_ID, "id");
  }

  @Test
  void validatingGivesTheAnswerAndChangesNothing() {
    Answer answer = run(new Proposal(UUID.randomUUID(), create("orders", 4, 2), true));

    assertThat(((Answer.TopicChanged) answer).topic().partitionCount()).isEqualTo(4);
    assertThat(image).isSameAs(MetadataImage.EMPTY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "a b", "a/b", "../x", "caf\u00e9", "a\n"})
  void aNameThatKafkaRefusesIsRefused(String name) {
    assertRefused(create(name, 1, 1), Reason.INVALID_TOPIC_NAME, "name");
  }

  @Test
  void aNameHasAtMost249Characters() {
    assertThat(run(create("x".repeat(249), 1, 1))).isInstanceOf(Answer.TopicChanged.class);
    assertRefused(create("x".repeat(250), 1, 1), Reason.INVALID_TOPIC_NAME, "249");
  }

  @Test
  void aNameIsTakenWithDotsAndWithUnderscoresUntilItsTopicIsDeleted() {
    run(create("a.b", 1, 1));

    assertRefused(create("a.b", 1, 1), Reason.TOPIC_EXISTS, "already exists");
    assertRefused(create("a_b", 1, 1), Reason.INVALID_TOPIC_NAME, "collides with topic 'a.b'");
    run(new Command.DeleteTopicByName("a.b"));
    assertThat(run(create("a_b", 1, 1))).isInstanceOf(Answer.TopicChanged.class);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, INVALID_PARTITIONS, not 0",
    "-2, 1, INVALID_PARTITIONS, not -2",
    "1, 0, INVALID_REPLICATION_FACTOR, not 0",
    "1, 4, INVALID_REPLICATION_FACTOR, the 3 node(s)",
    "5001, 3, TOO_MANY_REPLICAS, limit of 5000",
    "2147483647, 3, TOO_MANY_REPLICAS, limit of 5000"
  })
  void impossibleCountsAreRefused(int count, int factor, Reason reason, String words) {
    assertRefused(create("orders", count, factor), reason, words);
  }

  @Test
  void aDeadNodeGetsReplicasOnlyWhenTheLiveOnesAreTooFew() {
    live = Set.of(1, 3);

    run(create("pairs", 6, 2));
    assertThat(image.load().replicasOn(2)).isZero();

    run(create("triples", 6, 3));
    assertThat(image.topic("triples").partitions())
        .map(Partition::preferredLeader)
        .containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3);
  }

  @Test
  void replicasThatAreAssignedByHandKeepTheirOrder() {
    run(assign(List.of(List.of(3, 1), List.of(2, 3))));
    run(new Command.AddPartitions("orders", 3, List.of(List.of(2, 1))));

    assertThat(image.topic("orders").partitions())
        .map(Partition::replicaNodes)
        .containsExactly(List.of(3, 1), List.of(2, 3), List.of(2, 1));
  }

  @Test
  void badAssignmentsAreRefused() {
    Reason bad = Reason.INVALID_ASSIGNMENT;
    assertRefused(assign(List.of(List.of())), bad, "no replica");
    assertRefused(assign(List.of(List.of(1, 9))), bad, "node 9");
    assertRefused(assign(List.of(List.of(1, 1))), bad, "more than once");
    assertRefused(assign(List.of(List.of(1), List.of(1, 2))), bad, "Partition 1");
    NewTopic both = new NewTopic("orders", 1, DEFAULT, List.of(List.of(1)), Map.of());
    assertRefused(new Command.CreateTopic(UUID.randomUUID(), both), Reason.INVALID_REQUEST, "-1");

    run(create("orders", 1, 2));
    assertRefused(new Command.AddPartitions("orders", 2, List.of(List.of(1))), bad, "has 2");
    assertRefused(new Command.AddPartitions("orders", 3, List.of(List.of(1, 2))), bad, "for 1");
  }

  @Test
  void aTopicOnlyGrows() {
    run(create("orders", 3, 2));

    assertRefused(
        new Command.AddPartitions("orders", 3, List.of()), Reason.INVALID_PARTITIONS, "3");
    assertRefused(new Command.AddPartitions("other", 4, List.of()), Reason.UNKNOWN_TOPIC, "other");
    run(new Command.AddPartitions("orders", 5, List.of()));
    assertThat(image.topic("orders").partitions())
        .allMatch(it -> it.replicas().size() == 2)
        .map(Partition::index)
        .containsExactly(0, 1, 2, 3, 4);
  }

  @Test
  @Timeout(20)
  void nodesFillUpToTheirLimitAndADeleteMakesRoom() {
    for (int i = 0; i < MAX_REPLICAS_PER_NODE; i++) {
      run(create("topic-" + i, 1, 3));
    }

    assertThat(image.topics()).hasSize(MAX_REPLICAS_PER_NODE);
    assertRefused(create("orders", 1, 1), Reason.TOO_MANY_REPLICAS, "limit");
    assertRefused(assign(List.of(List.of(1))), Reason.TOO_MANY_REPLICAS, "limit");
    run(new Command.DeleteTopicByName("topic-7"));
    assertThat(run(create("orders", 1, 3))).isInstanceOf(Answer.TopicChanged.class);
  }

  @Test
  void settingsAreUpdatedOrReplaced() {
    run(create("orders", 1, 1));

    alter(SettingsChange.update(Map.of("a", "1", "b", "2"), Set.of()));
    alter(SettingsChange.update(Map.of("c", "3"), Set.of("a")));
    assertThat(image.topic("orders").settings()).isEqualTo(Map.of("b", "2", "c", "3"));

    alter(SettingsChange.replaceAll(Map.of("d", "4")));
    assertThat(image.topic("orders").settings()).isEqualTo(Map.of("d", "4"));
  }

  @Test
  void aRegistrationIsStoredOnlyWhenItChanges() {
    Registration first =
        new Registration(MEMBERS.get(0), Map.of("PLAINTEXT", new Endpoint("a", 9092)));
    Registration moved =
        new Registration(MEMBERS.get(0), Map.of("PLAINTEXT", new Endpoint("b", 9092)));

    Stream.of(first, first, moved).map(Command.RegisterNode::new).forEach(this::run);

    assertThat(image.endOffset()).isEqualTo(2);
    assertThat(image.nodes()).containsExactly(moved);
  }

  @Test
  void newReplicasGoToTheDirectoryThatANodeRegisteredLast() {
    Member replacement = new Member(2, new UUID(1, 2));
    run(new Command.RegisterNode(new Registration(replacement, Map.of())));

    run(create("orders", 1, 3));

    assertThat(image.topic("orders").partitions().get(0).replicas())
        .containsExactlyInAnyOrder(MEMBERS.get(0), replacement, MEMBERS.get(2));
  }

  @Test
  void blocksOfProducerIdsNeverOverlap() {
    int size = Decider.PRODUCER_ID_BLOCK;

    assertThat(run(new Command.ReserveProducerIds())).isEqualTo(new Answer.ProducerIds(0, size));
    assertThat(run(new Command.ReserveProducerIds())).isEqualTo(new Answer.ProducerIds(size, size));
  }

  private void alter(SettingsChange change) {
    run(new Command.AlterSettings("orders", change));
  }

  private void assertRefused(Command command, Reason reason, String words) {
    MetadataImage before = image;
    assertThat(run(command))
        .isInstanceOfSatisfying(
            Answer.Refused.class,
            refused -> {
              assertThat(refused.reason()).isEqualTo(reason);
              assertThat(refused.message()).contains(words);
            });
    assertThat(image).isSameAs(before);
  }

  private Answer run(Command command) {
    return run(new Proposal(UUID.randomUUID(), command, false));
  }

  private Answer run(Proposal proposal) {
    Decision decision = decider.decide(image, proposal, live);
    if (!decision.events().isEmpty()) {
      image = image.apply(new Entry(image.endOffset(), decision.events()));
    }
    return decision.answer();
  }

  private static Command create(String name, int count, int factor) {
    return new Command.CreateTopic(
        UUID.randomUUID(), new NewTopic(name, count, factor, List.of(), Map.of()));
  }

  private static Command assign(List<List<Integer>> assignments) {
    return new Command.CreateTopic(
        UUID.randomUUID(), new NewTopic("orders", DEFAULT, DEFAULT, assignments, Map.of()));
  }
}
