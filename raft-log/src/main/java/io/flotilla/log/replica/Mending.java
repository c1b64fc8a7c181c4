package io.flotilla.log.replica;

import io.flotilla.log.segment.Inspection;
import io.flotilla.log.segment.Outline;
import io.flotilla.log.store.StoredLog;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The repair of one damaged segment, with whichever other replica has each entry intact. Where the
 * others have deleted or compacted those entries, it takes the base of one of them instead.
 */
final class Mending implements Worker.Job {
  private static final Duration RETRY = Duration.ofMillis(500);
  private static final int TRANSFERS_PER_SOURCE = 3;

  private final Context context;
  private final Replica replica;
  private final StoredLog log;
  private final long segment;
  private final List<Integer> sources;
  private final Patching patching;

  /** A base must reach this far to take the segment's place. */
  private final long neededIndex;

  private CompletableFuture<?> transfer = CompletableFuture.completedFuture(null);
  private int transfers;
  private boolean reportedBeyondRepair;

  private Mending(Context context, Replica replica, long segment, Inspection inspection) {
    this.context = context;
    this.replica = replica;
    this.log = replica.log();
    this.segment = segment;
    this.sources = log.members().stream().filter(member -> member != context.self()).toList();
    this.patching = new Patching(context, log, inspection, sources);
    this.neededIndex = Math.max(segment, log.segments().firstIndex() - 1);
  }

  /** Mends a segment, again and again, until it is no longer damaged or no longer there. */
  static void start(Context context, Replica replica, long segment) {
    if (!replica.handle().isClosed()
        && replica.log().health().damagedSegments().contains(segment)) {
      Inspection inspection = replica.log().segments().inspect(segment).orElseThrow();
      context
          .repairs()
          .run(replica, new Mending(context, replica, segment, inspection))
          .thenRun(() -> start(context, replica, segment));
    }
  }

  @Override
  public Optional<Duration> step() throws IOException {
    if (!log.health().damagedSegments().contains(segment)) {
      return Optional.empty();
    }
    if (!transfer.isDone()) {
      return Optional.of(RETRY);
    }
    return switch (patching.step()) {
      case MADE -> Optional.of(Duration.ZERO);
      case DONE -> {
        context.loop().execute(() -> replica.onMended(segment));
        yield Optional.empty();
      }
      case STUCK -> {
        takeABaseOrGiveUp(patching.prefixIndexes());
        yield Optional.of(RETRY);
      }
    };
  }

  /**
   * No other replica has the same compacted segment, and one whose base is short may yet catch up.
   */
  private void takeABaseOrGiveUp(Map<Integer, Long> prefixIndexes) {
    List<Integer> donors =
        sources.stream().filter(it -> prefixIndexes.getOrDefault(it, -1L) >= neededIndex).toList();
    if (!donors.isEmpty()) {
      int donor = donors.get(transfers++ % donors.size());
      transfer =
          context
              .loop()
              .submit(
                  done -> replica.rebasing().from(donor, neededIndex).thenAccept(done::complete));
    }
    boolean hopeless =
        prefixIndexes.size() == sources.size()
            && (!Outline.isCompacted(segment) || donors.size() == sources.size())
            && transfers >= TRANSFERS_PER_SOURCE * donors.size();
    if (hopeless && !reportedBeyondRepair) {
      reportedBeyondRepair = true;
      context
          .listener()
          .beyondRepair(log.id(), patching.damage() + ", and no other replica has those records");
    }
  }
}
