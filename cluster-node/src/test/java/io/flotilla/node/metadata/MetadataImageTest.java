package io.flotilla.node.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class MetadataImageTest {
  private static final List<Member> REPLICAS = List.of(new Member(1, new UUID(0, 1)));

  @Test
  void anImageStaysAsItWasWhenALaterOneDeletesItsTopic() {
    Topic orders = topic("orders", 1);
    MetadataImage before = apply(MetadataImage.EMPTY, new Event.TopicCreated(orders));

    MetadataImage after = apply(before, new Event.TopicDeleted(orders.id()));

    assertThat(before.topic("orders")).isEqualTo(orders).isSameAs(before.topic(orders.id()));
    assertThat(before.partition(new LogId(1))).isEqualTo(orders.partition(0));
    assertThat(before.load().replicasOn(1)).isOne();
    assertThat(after.topics()).isEmpty();
    assertThat(after.topic(orders.id())).isNull();
    assertThat(after.partition(new LogId(1))).isNull();
    assertThat(after.load().replicasOn(1)).isZero();
  }

  @Test
  void anEntryThatWasDecidedWithoutKnowingTheOneBeforeItIsVoid() {
    Topic late = topic("orders", 1);
    Entry ofUnknownFate = new Entry(0, List.of(new Event.TopicCreated(late)));
    Entry decidedWithoutIt = new Entry(0, List.of(new Event.TopicCreated(topic("payments", 1))));

    MetadataImage image = MetadataImage.EMPTY.apply(ofUnknownFate).apply(decidedWithoutIt);

    assertThat(image.topics()).containsExactly(late);
    assertThat(image.endOffset()).isEqualTo(2);
  }

  @Test
  void aLogIdThatIsUsedTwiceIsAFault() {
    MetadataImage image = apply(MetadataImage.EMPTY, new Event.TopicCreated(topic("a", 1)));

    assertThatIllegalStateException()
        .isThrownBy(() -> apply(image, new Event.TopicCreated(topic("b", 1))))
        .withMessageContaining("log-1");
  }

  @Test
  void topicsAreListedByNameFromAnyPoint() {
    MetadataImage image = apply(MetadataImage.EMPTY, new Event.TopicCreated(topic("c", 1)));
    image = apply(image, new Event.TopicCreated(topic("a", 2)));
    image = apply(image, new Event.TopicCreated(topic("b", 3)));

    assertThat(image.topics()).map(Topic::name).containsExactly("a", "b", "c");
    assertThat(image.topicsFrom("b")).map(Topic::name).containsExactly("b", "c");
  }

  @Test
  void onlyTheLatestCommandsAreRemembered() {
    TopicSummary outcome = topic("orders", 1).summary();
    MetadataImage image = MetadataImage.EMPTY;
    for (int i = 0; i <= RecentCommands.CAPACITY; i++) {
      image = apply(image, new Event.CommandCompleted(new UUID(0, i), outcome));
    }

    assertThat(image.outcomeOf(new UUID(0, 0))).isNull();
    assertThat(image.outcomeOf(new UUID(0, 1))).isEqualTo(outcome);
  }

  @Test
  void aSnapshotAloneGivesTheSameImageThoughLogIdsInterleaveAndTheHighestIsDeleted() {
    Topic grown = topic("b", 1);
    Topic deleted = topic("c", 4);
    UUID command = new UUID(7, 7);
    MetadataImage image = apply(MetadataImage.EMPTY, new Event.TopicCreated(grown));
    image = apply(image, new Event.TopicCreated(topic("a", 2)));
    image =
        apply(
            image,
            new Event.PartitionsAdded(
                grown.id(), List.of(new Partition(1, new LogId(3), REPLICAS))));
    image = apply(image, new Event.TopicCreated(deleted));
    image = apply(image, new Event.TopicDeleted(deleted.id()));
    image = apply(image, new Event.CommandCompleted(command, deleted.summary()));
    image = apply(image, new Event.ProducerIdsReserved(2_000));

    MetadataImage restored = MetadataImage.emptyAt(image.endOffset()).apply(image.snapshot());

    assertThat(restored.topics()).containsExactlyElementsOf(image.topics());
    assertThat(restored.partition(new LogId(3))).isEqualTo(image.topic("b").partition(1));
    assertThat(restored.load().replicasOn(1)).isEqualTo(3);
    assertThat(restored.nextLogId()).isEqualTo(5);
    assertThat(restored.nextProducerId()).isEqualTo(2_000);
    assertThat(restored.outcomeOf(command)).isEqualTo(deleted.summary());
  }

  private static MetadataImage apply(MetadataImage image, Event event) {
    return image.apply(new Entry(image.endOffset(), List.of(event)));
  }

  private static Topic topic(String name, long logId) {
    Partition only = new Partition(0, new LogId(logId), REPLICAS);
    return new Topic(UUID.randomUUID(), name, List.of(only), Map.of());
  }
}
