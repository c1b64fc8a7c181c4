package io.flotilla.client;

import static java.util.Objects.requireNonNull;

/** One partition of a topic, counted from 0. */
public record TopicPartition(String topic, int partition) implements Comparable<TopicPartition> {
  public TopicPartition {
    requireNonNull(topic, "topic");
    Arguments.atLeast(0, partition, "A partition");
  }

  @Override
  public int compareTo(TopicPartition other) {
    int byTopic = topic.compareTo(other.topic);
    return byTopic != 0 ? byTopic : Integer.compare(partition, other.partition);
  }

  @Override
  public String toString() {
    return topic + "-" + partition;
  }
}
