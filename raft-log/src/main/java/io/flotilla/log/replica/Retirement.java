package io.flotilla.log.replica;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** Hands over the logs that a stopping node leads, a few at a time, so each pauses only briefly. */
final class Retirement {
  private static final int AT_ONCE = 16;

  private record Attempt(Replica replica, int number) {}

  private final Context context;
  private final CompletableFuture<Void> done;
  private final Queue<Attempt> remaining = new ArrayDeque<>();
  private int underWay;

  Retirement(Context context, Collection<Replica> replicas, CompletableFuture<Void> done) {
    this.context = context;
    this.done = done;
    replicas.forEach(replica -> remaining.add(new Attempt(replica, 0)));
  }

  void start() {
    while (underWay < AT_ONCE && !remaining.isEmpty()) {
      handOver(remaining.remove());
    }
    if (underWay == 0) {
      done.complete(null);
    }
  }

  /** Each attempt goes to the next in-sync follower, until there is none left to try. */
  private void handOver(Attempt attempt) {
    Leading leading = attempt.replica.serving();
    List<Integer> inSync = leading == null ? List.of() : leading.inSync();
    inSync.stream()
        .filter(nodeId -> nodeId != context.self())
        .skip(attempt.number)
        .findFirst()
        .ifPresent(
            nodeId -> {
              underWay++;
              attempt
                  .replica
                  .handle()
                  .handOverTo(nodeId)
                  .whenCompleteAsync(
                      (ignored, failure) -> {
                        underWay--;
                        if (failure != null) {
                          remaining.add(new Attempt(attempt.replica, attempt.number + 1));
                        }
                        start();
                      },
                      context.loop());
            });
  }
}
