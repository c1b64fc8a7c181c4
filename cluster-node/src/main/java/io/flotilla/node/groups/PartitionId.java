package io.flotilla.node.groups;

import static java.util.Comparator.comparing;

import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.util.Comparator;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A partition by its topic's id, so that nothing carries over to a new topic of the same name. */
public record PartitionId(UUID topicId, int index) implements Comparable<PartitionId> {
  private static final Comparator<PartitionId> ORDER =
      comparing(PartitionId::topicId).thenComparingInt(PartitionId::index);

  /** The partition, unless it is deleted or never was. */
  public @Nullable Partition findIn(MetadataImage image) {
    Topic topic = image.topic(topicId);
    return topic == null ? null : topic.partition(index);
  }

  @Override
  public int compareTo(PartitionId other) {
    return ORDER.compare(this, other);
  }
}
