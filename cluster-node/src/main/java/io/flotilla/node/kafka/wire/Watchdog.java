package io.flotilla.node.kafka.wire;

import java.time.Duration;
import java.util.Optional;

/**
 * Decides when a connection has been idle too long, or is too slow with memory that others wait
 * for. A slow client that holds up nobody is left alone. Owned by the connection's event loop.
 */
final class Watchdog {
  static final Duration PERIOD = Duration.ofMillis(500);

  private static final int MIN_BYTES_PER_CHECK = 64 << 10;
  private static final int MAX_SLOW_READS = 3;
  private static final int MAX_SLOW_WRITES = 10;

  private final FrameReader frames;
  private final ReplyQueue replies;
  private final Duration maxIdle;
  private long bytesRead;
  private long framesRead;
  private long finished;
  private long idleChecks;
  private int slowReads;
  private int slowWrites;

  Watchdog(FrameReader frames, ReplyQueue replies, Duration maxIdle) {
    this.frames = frames;
    this.replies = replies;
    this.maxIdle = maxIdle;
  }

  /** Call it once a period. Returns the reason to close the connection, if there is one. */
  Optional<String> check() {
    long newBytes = frames.bytesRead() - bytesRead;
    boolean slowToSend = newBytes < MIN_BYTES_PER_CHECK && frames.framesRead() == framesRead;
    boolean noneFinished = replies.finished() == finished;
    bytesRead = frames.bytesRead();
    framesRead = frames.framesRead();
    finished = replies.finished();

    slowReads = slowToSend && frames.holdsUpOthers() ? slowReads + 1 : 0;
    slowWrites = noneFinished && replies.holdsUpOthers() ? slowWrites + 1 : 0;
    idleChecks = newBytes == 0 && noneFinished && !replies.isWorking() ? idleChecks + 1 : 0;

    if (slowReads >= MAX_SLOW_READS) {
      return Optional.of("it stalled in the middle of a request while others waited for memory");
    }
    if (slowWrites >= MAX_SLOW_WRITES) {
      return Optional.of("it left a reply unread while others waited for memory");
    }
    if (idleChecks > 0 && PERIOD.multipliedBy(idleChecks).compareTo(maxIdle) >= 0) {
      return Optional.of("it was idle for " + maxIdle.toMillis() + " ms");
    }
    return Optional.empty();
  }
}
