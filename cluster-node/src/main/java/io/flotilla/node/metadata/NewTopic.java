package io.flotilla.node.metadata;

import java.util.List;
import java.util.Map;

/**
 * A topic to create.
 *
 * @param partitionCount or {@link #DEFAULT}
 * @param replicationFactor or {@link #DEFAULT}
 * @param assignments each partition's node ids, by index, with the preferred leader first; empty to
 *     have the cluster choose. With assignments, both counts must be {@link #DEFAULT}.
 */
public record NewTopic(
    String name,
    int partitionCount,
    int replicationFactor,
    List<List<Integer>> assignments,
    Map<String, String> settings) {
  public static final int DEFAULT = -1;

  public NewTopic {
    assignments = assignments.stream().map(List::copyOf).toList();
    settings = Map.copyOf(settings);
  }

  /** A topic as its first use creates it. */
  public static NewTopic withDefaults(String name) {
    return new NewTopic(name, DEFAULT, DEFAULT, List.of(), Map.of());
  }
}
