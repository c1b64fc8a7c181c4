package io.flotilla.node.cluster;

import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.Leadership;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.SettingsChange;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.node.settings.TopicSettings;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as one node sees it. No method blocks, and a front may call them once the node
 * serves.
 *
 * <p>Any node takes a change. Its future completes once this node's {@link #image} has it, and the
 * other reachable nodes have had a moment to follow; or it fails with a {@link ClusterException}.
 * It completes on the core thread, so what is chained to it must not block. With {@code
 * validateOnly}, the answer is the same and nothing changes. A timeout of under two seconds leaves
 * two for the change itself.
 */
public interface Cluster {
  /** The most partition replicas that one node holds. */
  int MAX_REPLICAS_PER_NODE = 5_000;

  /** This node's id. */
  int nodeId();

  /** The cluster's id, in the base64 form of Kafka's {@code Uuid}. */
  String clusterId();

  /** The node that leads the metadata or, while none does, this one. */
  int controllerId();

  /** The latest metadata that this node has. Take it once for each request. */
  MetadataImage image();

  /** This node and the registered nodes that it can reach, in the order of their ids. */
  List<Registration> liveNodes();

  /** Whether this node reaches no majority. It cannot tell if the others are dead or if it is. */
  default boolean isCutOff() {
    return 2 * liveNodes().size() <= image().nodes().size();
  }

  /** Who leads a partition now, and who is in sync. */
  Leadership leadership(Partition partition);

  /** This node's replica of a partition, if it has one. It need not be the leader. */
  @Nullable ReplicatedLog localLog(Partition partition);

  /** A topic's own settings over this node's defaults. Cheap enough to call for every request. */
  TopicSettings settings(Topic topic);

  /** This node's data directories. The disks are asked on the executor, which may have to wait. */
  CompletableFuture<List<DirectoryStatus>> directories(Executor waiter);

  /** Creates a topic, and waits within the timeout for its partitions to have leaders. */
  CompletableFuture<TopicSummary> createTopic(
      NewTopic topic, boolean validateOnly, Duration timeout);

  /** The same for one of the cluster's own topics, whose names {@link #createTopic} refuses. */
  CompletableFuture<TopicSummary> createInternalTopic(NewTopic topic, Duration timeout);

  /** Deletes the topic that has this name. */
  CompletableFuture<TopicSummary> deleteTopic(String name, boolean validateOnly, Duration timeout);

  /** Deletes the topic that has this id. */
  CompletableFuture<TopicSummary> deleteTopic(UUID id, boolean validateOnly, Duration timeout);

  /**
   * Grows a topic, and waits within the timeout for the new partitions to have leaders.
   *
   * @param totalCount how many partitions the topic is to have
   * @param assignments the node ids of each new partition; empty to have the cluster choose
   */
  CompletableFuture<TopicSummary> addPartitions(
      String name,
      int totalCount,
      List<List<Integer>> assignments,
      boolean validateOnly,
      Duration timeout);

  /** Changes the settings of a topic, all of them or none. */
  CompletableFuture<TopicSummary> alterSettings(
      String name, SettingsChange change, boolean validateOnly, Duration timeout);

  /** A producer id that no node has given out before, or will again. */
  CompletableFuture<Long> nextProducerId();
}
