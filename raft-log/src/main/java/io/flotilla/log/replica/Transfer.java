package io.flotilla.log.replica;

import io.flotilla.log.segment.Download;
import io.flotilla.log.segment.Inspection;
import io.flotilla.log.store.Base;
import io.flotilla.log.store.StoredLog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to copy another replica's base. It ends as soon as it is stuck, as when the other has
 * compacted again or is gone. The next attempt keeps whatever it can use of this one's files.
 */
final class Transfer implements Worker.Job {
  private static final int STEPS_PER_LOOK_AT_ROOM = 16;

  private final Context context;
  private final Replica replica;
  private final int source;
  private final long neededIndex;
  private final Queue<Patching> remaining = new ArrayDeque<>();
  private @Nullable Base base;
  private @Nullable Download download;
  private int steps;

  /** A base that ends before the needed index is of no use. */
  Transfer(Context context, Replica replica, int source, long neededIndex) {
    this.context = context;
    this.replica = replica;
    this.source = source;
    this.neededIndex = neededIndex;
  }

  @Override
  public Optional<Duration> step() throws IOException {
    boolean goesOn;
    if (base == null || download == null) {
      goesOn = start();
    } else if (!remaining.isEmpty()) {
      requireRoom(download);
      goesOn = copySome();
    } else {
      Base own = base.with(download.finish());
      context.loop().execute(() -> replica.rebasing().install(own));
      goesOn = false;
    }
    return goesOn ? Optional.of(Duration.ZERO) : Optional.empty();
  }

  private boolean start() throws IOException {
    StoredLog log = replica.log();
    base =
        Copying.base(context, log, source)
            .filter(it -> it.prefix().lastIndex() >= neededIndex)
            .orElse(null);
    if (base == null) {
      return false;
    }
    download = log.segments().download(base.prefix());
    for (Inspection segment : download.start()) {
      remaining.add(new Patching(context, log, segment, List.of(source)));
    }
    return true;
  }

  /** A copy that cannot be finished would fill the disk for all logs, so it gives its room back. */
  private void requireRoom(Download copy) throws IOException {
    long lacking =
        steps++ % STEPS_PER_LOOK_AT_ROOM == 0
            ? copy.missingBytes() - replica.storage().roomToCopy()
            : 0;
    if (lacking > 0) {
      replica.log().segments().deleteIncoming();
      throw new IOException(
          "%s needs room for %d more bytes, to copy the compacted records of node %d"
              .formatted(replica.storage().path(), lacking, source));
    }
  }

  private boolean copySome() throws IOException {
    Patching.Progress progress = remaining.element().step();
    if (progress == Patching.Progress.DONE) {
      remaining.remove();
    }
    return progress != Patching.Progress.STUCK;
  }

  @Override
  public void end() {
    if (download != null) {
      download.close();
    }
  }
}
