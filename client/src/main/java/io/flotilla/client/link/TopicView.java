package io.flotilla.client.link;

import io.flotilla.v1.AdminProto;
import io.flotilla.v1.AdminProto.GetTopicResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the client last heard of a topic.
 *
 * @param leaders the address of each partition's leader, or empty for one that has none
 */
public record TopicView(String id, List<String> leaders, int maxBatchBytes, long heardNanos) {
  static TopicView of(GetTopicResponse response) {
    Map<Integer, String> addresses = new HashMap<>();
    response.getCluster().getNodesList().forEach(it -> addresses.put(it.getId(), it.getAddress()));
    AdminProto.Topic topic = response.getTopic();
    List<String> leaders =
        topic.getPartitionsList().stream()
            .map(it -> it.hasLeader() ? addresses.getOrDefault(it.getLeader(), "") : "")
            .toList();
    return new TopicView(topic.getId(), leaders, topic.getMaxMessageBytes(), System.nanoTime());
  }

  public @Nullable String leader(int partition) {
    return partition < leaders.size() && !leaders.get(partition).isEmpty()
        ? leaders.get(partition)
        : null;
  }
}
