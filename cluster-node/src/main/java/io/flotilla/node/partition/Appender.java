package io.flotilla.node.partition;

import io.flotilla.node.traffic.AckLevel;
import io.flotilla.node.traffic.Traffic;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Validates one client's writes and appends them in the order that they came. Owned by the client's
 * event loop.
 *
 * <p>Plain batches are validated on the spot. Those that need a codec, and very large ones, go to
 * the workers, one batch of a client at a time, so that neither the loop nor another client waits
 * long for them.
 */
public final class Appender {
  private static final int MAX_BYTES_VALIDATED_ON_LOOP = 2 << 20;

  private final Executor loop;
  private final Executor workers;
  private final OffsetLookup offsets;
  private final Recompressor recompressor;
  private final InstantSource clock;
  private final Traffic traffic;

  /** Completes, on the loop, once every write so far has been passed to its log. */
  private CompletableFuture<?> passedOn = CompletableFuture.completedFuture(null);

  public Appender(
      Executor loop,
      Executor workers,
      Recompressor recompressor,
      InstantSource clock,
      Traffic traffic) {
    this.loop = loop;
    this.workers = workers;
    this.offsets = new OffsetLookup(workers);
    this.recompressor = recompressor;
    this.clock = clock;
    this.traffic = traffic;
  }

  /** Starts the writes of one request. Each reports its own outcome. */
  public void submit(List<Write> writes, AckLevel acks, Duration timeout) {
    if (passedOn.isDone() && areQuickToValidate(writes)) {
      long nowMillis = clock.millis();
      for (Write write : writes) {
        write.prepare(nowMillis, recompressor);
        write.append(acks, timeout, offsets, traffic);
      }
      return;
    }
    CompletableFuture<?> validated = passedOn;
    for (Write write : writes) {
      validated =
          validated.thenRunAsync(() -> write.prepare(clock.millis(), recompressor), workers);
    }
    passedOn =
        validated.handleAsync(
            (nothing, fault) -> {
              for (Write write : writes) {
                if (fault == null) {
                  write.append(acks, timeout, offsets, traffic);
                } else {
                  write.abandon(fault);
                }
              }
              return null;
            },
            loop);
  }

  private static boolean areQuickToValidate(List<Write> writes) {
    long bytes = 0;
    for (Write write : writes) {
      if (write.needsCodec()) {
        return false;
      }
      bytes += write.size();
    }
    return bytes <= MAX_BYTES_VALIDATED_ON_LOOP;
  }
}
