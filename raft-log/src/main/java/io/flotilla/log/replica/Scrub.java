package io.flotilla.log.replica;

import io.flotilla.log.segment.DamageException;
import io.flotilla.log.segment.Inspection;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads all stored entries now and then, so that damage is found while the other replicas still
 * have good copies, and not when the last of them is needed.
 */
final class Scrub implements Worker.Job {
  private static final Logger LOG = LoggerFactory.getLogger(Scrub.class);
  private static final long BYTES_PER_SECOND = 16 << 20;

  /** Keeps the pace down where segments are tiny. */
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(2);

  /**
   * A node that restarts more often than the interval is scrubbed too, but not while it warms up.
   */
  static final Duration FIRST_PASS_AFTER = Duration.ofHours(1);

  private record Target(Replica replica, long segment) {}

  private final Context context;
  private final Collection<Replica> replicas;
  private final Queue<Target> targets = new ArrayDeque<>();
  private @Nullable Inspection inspection;
  private long passStartNanos;

  Scrub(Context context, Collection<Replica> replicas) {
    this.context = context;
    this.replicas = replicas;
  }

  @Override
  public Optional<Duration> step() throws IOException {
    if (targets.isEmpty()) {
      startPass();
    }
    Duration pause = targets.isEmpty() ? Duration.ZERO : verifySome(targets.element());
    if (targets.isEmpty()) {
      pause = context.config().scrubInterval().minusNanos(System.nanoTime() - passStartNanos);
    }
    return Optional.of(Collections.max(List.of(pause, SHORTEST_PAUSE)));
  }

  /**
   * The order is random, so that passes which restarts cut short still cover everything in time.
   */
  private void startPass() {
    passStartNanos = System.nanoTime();
    List<Target> all = new ArrayList<>();
    for (Replica replica : replicas) {
      replica.log().segments().names().forEach(segment -> all.add(new Target(replica, segment)));
    }
    Collections.shuffle(all);
    targets.addAll(all);
  }

  private Duration verifySome(Target target) throws IOException {
    if (inspection == null) {
      inspection = target.replica.log().segments().inspect(target.segment).orElse(null);
    }
    try {
      if (inspection != null && !inspection.isDone() && !target.replica.handle().isClosed()) {
        return Duration.ofSeconds(inspection.verifyNext()).dividedBy(BYTES_PER_SECOND);
      }
    } catch (DamageException damage) {
      context.loop().execute(() -> target.replica.onDamage(damage));
    } catch (ClosedChannelException deleted) {
      LOG.debug("A segment of {} went while it was scrubbed", target.replica.log().id());
    }
    inspection = null;
    targets.remove();
    return Duration.ZERO;
  }
}
