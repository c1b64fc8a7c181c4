package io.flotilla.node.cluster.core;

import io.flotilla.log.LogPolicy;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.util.UUID;

/**
 * Tells each local log what its topic keeps. A node may start from an old image, and the retention
 * may have been raised since, so nothing is deleted or compacted before the image is known to be
 * current. Owned by the core thread.
 */
final class Policies {
  private final LogHost host;
  private final LocalImage image;
  private boolean imageIsCurrent;

  Policies(LogHost host, LocalImage image) {
    this.host = host;
    this.image = image;
  }

  static LogPolicy keepingAll(int segmentBytes, long segmentMillis) {
    return new LogPolicy(
        segmentBytes, segmentMillis, LogPolicy.UNLIMITED, LogPolicy.UNLIMITED, null);
  }

  /** The image has every change that was made before this node started. */
  void trustImage() {
    imageIsCurrent = true;
    image.get().topics().forEach(this::applyTo);
  }

  /** Gives the policy to the topic's logs that exist here. */
  void applyTo(Topic topic) {
    LogPolicy policy = policyOf(topic);
    for (Partition partition : topic.partitions()) {
      ReplicatedLog log = host.log(partition.logId());
      if (log != null) {
        log.setPolicy(policy);
      }
    }
  }

  /** Gives a new log its policy, unless the topic has been deleted meanwhile. */
  void applyTo(ReplicatedLog log, UUID topicId) {
    Topic topic = image.get().topic(topicId);
    if (topic != null) {
      log.setPolicy(policyOf(topic));
    }
  }

  private LogPolicy policyOf(Topic topic) {
    LogPolicy policy = image.settings(topic).logPolicy();
    return imageIsCurrent ? policy : keepingAll(policy.segmentBytes(), policy.segmentMillis());
  }
}
