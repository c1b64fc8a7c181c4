package io.flotilla.log.replica;

import io.flotilla.log.HostConfig;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.store.Volumes;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** The timers of a host: they have leaders look at their logs, and directories free their files. */
final class Upkeep {
  private static final Duration TIDY_INTERVAL = Duration.ofSeconds(1);

  /** A node that restarts more often than an interval gets its turn too. */
  private static final Duration FIRST_CHECK_AFTER = Duration.ofSeconds(30);

  private Upkeep() {}

  static void start(Context context, Volumes volumes, Collection<Replica> replicas) {
    HostConfig config = context.config();
    every(
        context.loop(),
        TIDY_INTERVAL,
        () -> {
          volumes.tidy();
          if (volumes.online().stream().anyMatch(it -> it.isStalled(config.electionTimeout()))) {
            replicas.forEach(replica -> replica.inbox().refuseWaitingIfStalled());
          }
        });
    every(
        context.loop(),
        config.retentionInterval(),
        () -> replicas.forEach(replica -> replica.check(Keeper.Check.RETENTION)));
    every(
        context.loop(),
        config.compactionInterval(),
        () ->
            replicas.forEach(
                replica -> {
                  replica.check(Keeper.Check.COMPACTION);
                  replica.rebasing().tidy();
                  context.compactor().consider(replica);
                }));
    context
        .repairs()
        .schedule(
            new Scrub(context, replicas),
            Collections.min(List.of(config.scrubInterval(), Scrub.FIRST_PASS_AFTER)));
  }

  private static void every(HostLoop loop, Duration interval, Runnable task) {
    repeat(loop, Collections.min(List.of(interval, FIRST_CHECK_AFTER)), interval, task);
  }

  private static void repeat(HostLoop loop, Duration delay, Duration interval, Runnable task) {
    loop.schedule(
        delay,
        () -> {
          task.run();
          repeat(loop, interval, interval, task);
        });
  }
}
