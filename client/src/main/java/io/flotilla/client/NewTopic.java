package io.flotilla.client;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A topic to create. A count that is empty takes the cluster's default.
 *
 * @param settings by Kafka's names, such as {@code retention.ms}
 */
public record NewTopic(
    String name, OptionalInt partitions, OptionalInt replicas, Map<String, String> settings) {
  public NewTopic {
    requireNonNull(name, "name");
    partitions.ifPresent(count -> Arguments.atLeast(1, count, "The number of partitions"));
    replicas.ifPresent(count -> Arguments.atLeast(1, count, "The number of replicas"));
    settings = Map.copyOf(settings);
  }

  public static NewTopic named(String name) {
    return new NewTopic(name, OptionalInt.empty(), OptionalInt.empty(), Map.of());
  }

  public NewTopic withPartitions(int count) {
    return new NewTopic(name, OptionalInt.of(count), replicas, settings);
  }

  public NewTopic withReplicas(int count) {
    return new NewTopic(name, partitions, OptionalInt.of(count), settings);
  }

  public NewTopic withSetting(String key, String value) {
    Map<String, String> more = new HashMap<>(settings);
    more.put(key, value);
    return new NewTopic(name, partitions, replicas, more);
  }
}
