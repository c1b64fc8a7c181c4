package io.flotilla.node.kafka.api;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.partition.LedPartition;
import java.util.UUID;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A topic as a request names it: by id in the newer versions (KIP-516), else by name. */
record TopicKey(boolean byId, String name, Uuid id) {
  static TopicKey of(boolean byId, String name, Uuid id) {
    return byId ? new TopicKey(true, "", id) : new TopicKey(false, name, Uuid.ZERO_UUID);
  }

  static Uuid toKafka(UUID id) {
    return new Uuid(id.getMostSignificantBits(), id.getLeastSignificantBits());
  }

  static UUID fromKafka(Uuid id) {
    return new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits());
  }

  @Nullable Topic find(MetadataImage image) {
    return byId ? image.topic(fromKafka(id)) : image.topic(name);
  }

  /** Looks up a partition of the topic that {@link #find} gave. */
  LedPartition lead(Cluster cluster, @Nullable Topic topic, int index, int knownEpoch) {
    if (byId && topic == null) {
      throw new Refusal(Errors.UNKNOWN_TOPIC_ID, "No topic has this id.");
    }
    return LedPartition.find(cluster, topic, index, knownEpoch);
  }
}
