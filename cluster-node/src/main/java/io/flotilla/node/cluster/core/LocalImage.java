package io.flotilla.node.cluster.core;

import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.settings.TopicSettings;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The latest image on this node. Any thread may get it and its settings; the rest is for the core
 * thread.
 */
final class LocalImage {
  private record Resolved(Topic topic, TopicSettings settings) {}

  private final Settings nodeSettings;
  private final Waits waits;
  private volatile MetadataImage image = MetadataImage.EMPTY;

  /** Emptied with each new image, so that it keeps no deleted topic. */
  private final Map<UUID, Resolved> resolved = new ConcurrentHashMap<>();

  LocalImage(Settings nodeSettings, Waits waits) {
    this.nodeSettings = nodeSettings;
    this.waits = waits;
  }

  MetadataImage get() {
    return image;
  }

  /** The settings of a topic from this image or an earlier one. */
  @SuppressWarnings("ReferenceEquality") // To compare two topics costs more than to resolve one.
  TopicSettings settings(Topic topic) {
    Resolved known = resolved.get(topic.id());
    if (known == null || known.topic != topic) {
      known =
          new Resolved(
              topic, TopicSettings.of(nodeSettings, topic.settings(), topic.replicationFactor()));
      resolved.put(topic.id(), known);
    }
    return known.settings;
  }

  void publish(MetadataImage next) {
    image = next;
    resolved.clear();
    waits.recheck();
  }

  /** Whether the image got to an offset in time. */
  CompletableFuture<Boolean> reaches(long endOffset, Duration timeout) {
    return waits.until(() -> image.endOffset() >= endOffset, timeout);
  }
}
