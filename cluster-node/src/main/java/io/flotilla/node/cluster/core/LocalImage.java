package io.flotilla.node.cluster.core;

import io.flotilla.node.metadata.MetadataImage;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The latest image on this node. Any thread may get it; the rest is for the core thread. */
final class LocalImage {
  private final Waits waits;
  private volatile MetadataImage image = MetadataImage.EMPTY;

  LocalImage(Waits waits) {
    this.waits = waits;
  }

  MetadataImage get() {
    return image;
  }

  void publish(MetadataImage next) {
    image = next;
    waits.recheck();
  }

  /** Whether the image got to an offset in time. */
  CompletableFuture<Boolean> reaches(long endOffset, Duration timeout) {
    return waits.until(() -> image.endOffset() >= endOffset, timeout);
  }
}
