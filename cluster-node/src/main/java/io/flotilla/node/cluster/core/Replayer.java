package io.flotilla.node.cluster.core;

import io.flotilla.log.LogException;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import io.flotilla.node.cluster.codec.EntryCodec;
import io.flotilla.node.metadata.Entry;
import io.flotilla.node.metadata.Event;
import io.flotilla.node.metadata.MetadataImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Applies the committed metadata log, from its start at boot and then as it grows, on leader and
 * followers alike. An image is published only at the end of what is committed here, so nothing acts
 * on a state that replay merely passes through. Owned by the core thread.
 */
final class Replayer {
  private static final int READ_BYTES = 1 << 20;
  private static final Duration RETRY_DELAY = Duration.ofMillis(100);

  /**
   * The step from one published image to the next.
   *
   * @param doomedTopics holds every topic that was deleted on the way, and perhaps others
   */
  record Advance(MetadataImage from, MetadataImage to, Set<UUID> doomedTopics) {}

  private final CoreThread thread;
  private final ReplicatedLog log;
  private final Consumer<Advance> onAdvance;
  private MetadataImage published = MetadataImage.EMPTY;
  private MetadataImage applied = MetadataImage.EMPTY;
  private Set<UUID> doomedTopics = new HashSet<>();
  private boolean reading;

  Replayer(CoreThread thread, ReplicatedLog log, Consumer<Advance> onAdvance) {
    this.thread = thread;
    this.log = log;
    this.onAdvance = onAdvance;
  }

  void start() {
    log.watch(thread.coalescing(this::catchUp));
    catchUp();
  }

  private void catchUp() {
    if (reading) {
      return;
    }
    if (applied.endOffset() < log.committedOffset()) {
      reading = true;
      thread.after(
          log.read(applied.endOffset(), READ_BYTES, true), this::apply, this::readAgainLater);
    } else if (published.endOffset() < applied.endOffset()) {
      Advance advance = new Advance(published, applied, doomedTopics);
      published = applied;
      doomedTopics = new HashSet<>();
      onAdvance.accept(advance);
    }
  }

  /** A read that meets damage starts its repair. */
  private void readAgainLater(LogException refusal) {
    thread.schedule(
        RETRY_DELAY,
        () -> {
          reading = false;
          catchUp();
        });
  }

  private void apply(Slice slice) {
    for (Entry entry : EntryCodec.entriesOf(bytesOf(slice))) {
      applied = applied.apply(entry);
      for (Event event : entry.events()) {
        if (event instanceof Event.TopicDeleted deleted) {
          doomedTopics.add(deleted.topicId());
        }
      }
    }
    reading = false;
    catchUp();
  }

  private static ByteBuffer bytesOf(Slice slice) {
    try (slice) {
      ByteBuffer bytes = ByteBuffer.allocate(slice.size());
      slice.copyTo(bytes);
      return bytes.flip();
    } catch (IOException e) {
      throw new UncheckedIOException("The metadata log cannot be read.", e);
    }
  }
}
