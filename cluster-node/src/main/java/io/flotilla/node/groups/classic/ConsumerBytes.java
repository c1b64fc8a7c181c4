package io.flotilla.node.groups.classic;

import io.flotilla.node.groups.Opaque;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.types.SchemaException;

/** Reads what consumers tell each other. A member may send anything, so it may not be readable. */
final class ConsumerBytes {
  /** Each later version only adds fields at the end. */
  private static final short OLDEST_VERSION = 0;

  private ConsumerBytes() {}

  static Optional<Set<String>> topicsIn(Opaque subscription) {
    return read(
        subscription,
        body ->
            Set.copyOf(ConsumerProtocol.deserializeSubscription(body, OLDEST_VERSION).topics()));
  }

  /** Those of the assigned partitions that exist. */
  static List<PartitionId> partitionsIn(Opaque assignment, MetadataImage image) {
    List<PartitionId> partitions = new ArrayList<>();
    Optional<List<TopicPartition>> named =
        read(
            assignment,
            body -> ConsumerProtocol.deserializeAssignment(body, OLDEST_VERSION).partitions());
    for (TopicPartition partition : named.orElse(List.of())) {
      Topic topic = image.topic(partition.topic());
      if (topic != null && topic.partition(partition.partition()) != null) {
        partitions.add(new PartitionId(topic.id(), partition.partition()));
      }
    }
    return partitions;
  }

  private static <T> Optional<T> read(Opaque message, Function<ByteBuffer, T> reader) {
    try {
      ByteBuffer bytes = ByteBuffer.wrap(message.bytes());
      ConsumerProtocol.deserializeVersion(bytes);
      return Optional.of(reader.apply(bytes));
    } catch (SchemaException unreadable) {
      return Optional.empty();
    }
  }
}
