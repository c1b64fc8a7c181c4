package io.flotilla.log.replica;

import io.flotilla.log.entry.Entry;
import io.flotilla.log.segment.DamageException;
import io.flotilla.log.segment.Inspection;
import io.flotilla.log.store.StoredLog;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The repair of one damaged segment, with whichever other replica has each entry intact. */
final class Mending implements Repairs.Job {
  private static final Duration RETRY = Duration.ofMillis(500);

  private final Context context;
  private final Replica replica;
  private final StoredLog log;
  private final long segment;
  private final Inspection inspection;
  private long overwrittenIndex = -1;
  private boolean reportedBeyondRepair;

  Mending(Context context, Replica replica, long segment) {
    this.context = context;
    this.replica = replica;
    this.log = replica.log();
    this.segment = segment;
    this.inspection = log.segments().inspect(segment);
  }

  @Override
  public Optional<Duration> step() throws IOException {
    if (replica.handle().isClosed()) {
      return Optional.empty();
    }
    if (inspection.isDone()) {
      finish();
      return Optional.empty();
    }
    try {
      inspection.verifyNext();
      return Optional.of(Duration.ZERO);
    } catch (DamageException damage) {
      if (overwrittenIndex == inspection.nextIndex()) {
        // The disk does not keep what it is given, or the row before has been damaged meanwhile.
        inspection.restart();
        overwrittenIndex = -1;
        return Optional.of(RETRY);
      }
      return Optional.of(overwrite(damage) ? Duration.ZERO : RETRY);
    }
  }

  private void finish() throws IOException {
    try {
      inspection.finish();
      context.loop().execute(() -> replica.onMended(segment));
    } catch (IOException e) {
      // The sync of a log that was deleted meanwhile fails too, and that is no fault of the disk.
      if (!replica.handle().isClosed()) {
        throw e;
      }
    }
  }

  private boolean overwrite(DamageException damage) throws IOException {
    boolean allAnswered = true;
    for (int nodeId : log.members()) {
      if (nodeId != context.self()) {
        List<Entry> copies =
            Copying.request(context, log, nodeId, inspection.nextIndex())
                .exceptionally(unreachable -> null)
                .join();
        allAnswered &= copies != null;
        if (copies != null && !copies.isEmpty()) {
          overwrittenIndex = inspection.nextIndex();
          inspection.overwrite(copies);
          return true;
        }
      }
    }
    if (allAnswered && !reportedBeyondRepair) {
      reportedBeyondRepair = true;
      context
          .listener()
          .beyondRepair(log.id(), damage.getMessage() + ", and no other replica has those records");
    }
    return false;
  }
}
