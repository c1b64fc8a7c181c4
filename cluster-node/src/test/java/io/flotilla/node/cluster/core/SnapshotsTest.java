package io.flotilla.node.cluster.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.node.cluster.codec.EntryCodec.Stored;
import io.flotilla.node.metadata.Entry;
import io.flotilla.node.metadata.Event;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class SnapshotsTest {
  private static final Entry SNAPSHOT = MetadataImage.EMPTY.snapshot();

  private final Snapshots snapshots = new Snapshots(100);

  @Test
  void oneIsDueOnceTheEntriesOutweighBothTheMinimumAndTheLastOne() {
    assertThat(List.of(isDueAfter(99), isDueAfter(1), isDueAfter(1)))
        .containsExactly(false, true, false);

    snapshots.count(new Stored(0, 500, SNAPSHOT));

    assertThat(List.of(isDueAfter(499), isDueAfter(1))).containsExactly(false, true);
  }

  @Test
  void oneThatLandedAtAnotherOffsetCountsAsAnyEntry() {
    snapshots.count(new Stored(1, 500, SNAPSHOT));

    assertThat(snapshots.claim()).isTrue();
  }

  @Test
  void aRunningNodeThatSkipsToOneLearnsOfTopicsThatCameAndWent() {
    Topic deleted = topic(1);
    Topic created = topic(2);
    MetadataImage known = apply(MetadataImage.EMPTY, new Event.TopicCreated(deleted));
    MetadataImage missed =
        apply(known, new Event.TopicDeleted(deleted.id()), new Event.TopicCreated(created));
    Advance advance = Advance.startingAt(known);

    advance.skipTo(missed.snapshot());

    assertThat(advance.changedTopics()).containsOnly(deleted.id(), created.id());
    assertThat(advance.to().topics()).containsExactly(created);
    assertThat(advance.to().endOffset()).isEqualTo(missed.endOffset() + 1);
  }

  private boolean isDueAfter(int bytes) {
    snapshots.count(new Stored(0, bytes, new Entry(0, List.of())));
    return snapshots.claim();
  }

  private static MetadataImage apply(MetadataImage image, Event... events) {
    return image.apply(new Entry(image.endOffset(), List.of(events)));
  }

  private static Topic topic(long logId) {
    Partition only = new Partition(0, new LogId(logId), List.of(new Member(1, new UUID(0, 1))));
    return new Topic(new UUID(1, logId), "orders", List.of(only), Map.of());
  }
}
