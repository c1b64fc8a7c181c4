package io.flotilla.node.cluster.core;

import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import io.flotilla.node.cluster.codec.EntryCodec;
import io.flotilla.node.cluster.codec.EntryCodec.Stored;
import io.flotilla.node.metadata.MetadataImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the committed metadata log, from its start at boot and then as it grows, on leader and
 * followers alike. Where the log starts past what has been applied, it resumes from the snapshot
 * there. An image is published only at the end of what is committed here, so nothing acts on a
 * state that replay merely passes through. Owned by the core thread.
 */
final class Replayer {
  private static final Logger LOG = LoggerFactory.getLogger(Replayer.class);
  private static final int READ_BYTES = 1 << 20;
  private static final Duration RETRY_DELAY = Duration.ofMillis(100);

  private final CoreThread thread;
  private final Snapshots snapshots;
  private final Consumer<Advance> onAdvance;
  private final Runnable watcher;
  private ReplicatedLog log;
  private Advance advance = Advance.startingAt(MetadataImage.EMPTY);

  /** Ahead of the image only while it looks for a snapshot. */
  private long nextOffset;

  private boolean reading;

  Replayer(CoreThread thread, ReplicatedLog log, Snapshots snapshots, Consumer<Advance> onAdvance) {
    this.thread = thread;
    this.log = log;
    this.snapshots = snapshots;
    this.onAdvance = onAdvance;
    watcher = thread.coalescing(this::catchUp);
  }

  /** Starts to follow the log, or goes on with the replica that has replaced it. */
  void follow(ReplicatedLog replica) {
    log = replica;
    log.watch(watcher);
    catchUp();
  }

  private void catchUp() {
    if (reading) {
      return;
    }
    nextOffset = Math.max(nextOffset, log.startOffset());
    if (nextOffset < log.committedOffset()) {
      reading = true;
      // A read that meets damage starts its repair.
      thread.after(log.read(nextOffset, READ_BYTES, true), this::apply, refusal -> retryLater());
    } else if (advance.to().endOffset() == nextOffset && advance.from().endOffset() < nextOffset) {
      Advance complete = advance;
      advance = Advance.startingAt(complete.to());
      onAdvance.accept(complete);
    }
  }

  private void retryLater() {
    thread.schedule(RETRY_DELAY, this::readOn);
  }

  private void readOn() {
    reading = false;
    catchUp();
  }

  private void apply(Slice slice) {
    ByteBuffer bytes = ByteBuffer.allocate(slice.size());
    try (slice) {
      slice.copyTo(bytes);
    } catch (IOException e) {
      LOG.warn("The metadata log cannot be read, and is tried again: {}", e.toString());
      retryLater();
      return;
    }
    for (Stored stored : EntryCodec.entriesOf(bytes.flip())) {
      if (stored.offset() == advance.to().endOffset()) {
        advance.apply(stored.entry());
      } else if (stored.isSnapshot()) {
        advance.skipTo(stored.entry());
      }
      snapshots.count(stored);
      nextOffset = stored.offset() + 1;
    }
    readOn();
  }
}
