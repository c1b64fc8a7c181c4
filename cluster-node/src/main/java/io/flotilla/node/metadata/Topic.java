package io.flotilla.node.metadata;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A topic. One that is deleted and created again keeps its name and gets another id.
 *
 * @param partitions in the order of their indexes; never empty
 * @param settings only those that were set on the topic itself
 */
public record Topic(
    UUID id, String name, List<Partition> partitions, Map<String, String> settings) {
  public Topic {
    partitions = List.copyOf(partitions);
    settings = Map.copyOf(settings);
  }

  /** The partition with this index, if there is one. */
  public @Nullable Partition partition(int index) {
    return index >= 0 && index < partitions.size() ? partitions.get(index) : null;
  }

  /** Higher for each topic that is created later. */
  public long firstLogId() {
    return partitions.get(0).logId().value();
  }

  public boolean isInternal() {
    return TopicNames.isInternal(name);
  }

  public int replicationFactor() {
    return partitions.get(0).replicas().size();
  }

  public TopicSummary summary() {
    return new TopicSummary(id, name, partitions.size(), replicationFactor());
  }
}
