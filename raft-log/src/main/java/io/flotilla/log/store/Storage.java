package io.flotilla.log.store;

import io.flotilla.log.HostConfig;
import io.flotilla.log.LogId;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskWork;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.journal.Change;
import io.flotilla.log.journal.Checkpoints;
import io.flotilla.log.journal.Health;
import io.flotilla.log.journal.Journal;
import io.flotilla.log.journal.JournalRecovery;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.SyncFailedException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The stored logs of a running host. Each change goes to the journal and then to the log that it
 * names. It belongs to the host's event loop; one thread of its own takes checkpoints and deletes
 * files, in order, so the two never meet.
 */
public final class Storage {
  /** Uncommitted entries live in memory. Past these sizes a leader makes its producers wait. */
  private static final long TAIL_BYTES_PER_LOG = 8 << 20;

  private static final long TAIL_BYTES = 48 << 20;

  /** A log with nothing uncommitted may go further, so that stuck logs do not stop the others. */
  private static final long TAIL_BYTES_FOR_FIRST_ENTRY = 96 << 20;

  private static final long TAIL_BYTES_FOR_FOLLOWERS = 192 << 20;
  private static final Duration CHECKPOINT_RETRY = Duration.ofSeconds(1);

  private final Disk disk;
  private final StoredLogs logs;
  private final Journal journal;
  private final Checkpoints checkpoints;
  private final DiskSpace space;
  private final Executor loop;
  private final Consumer<Throwable> onFailure;
  private final ExecutorService background =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("flotilla-checkpoint", true));
  private boolean checkpointing;
  private long nextCheckpointNanos = System.nanoTime();

  private Storage(
      HostConfig config,
      Disk disk,
      StoredLogs logs,
      Journal journal,
      Checkpoints checkpoints,
      Executor loop,
      Consumer<Throwable> onFailure) {
    this.disk = disk;
    this.logs = logs;
    this.journal = journal;
    this.checkpoints = checkpoints;
    this.space = new DiskSpace(disk, config.directories().get(0), config.reservedDiskBytes());
    this.loop = loop;
    this.onFailure = onFailure;
  }

  /**
   * Recovers a directory, or sets up a new one. It ends with a checkpoint, so all that it keeps is
   * synced.
   */
  public static Storage open(
      HostConfig config,
      Disk disk,
      DataDirectory directory,
      Executor loop,
      Consumer<Throwable> onFailure)
      throws IOException {
    Path root = config.directories().get(0);
    StoredLogs logs = new StoredLogs(config, disk, root.resolve("logs"));
    disk.createDirectories(logs.directory());
    Checkpoints checkpoints = new Checkpoints(disk, root);
    JournalRecovery recovery =
        new JournalRecovery(disk, root.resolve("journal"), config.journalFileBytes());
    try {
      new Recovery(config, disk, directory, logs).run(checkpoints, recovery);
    } catch (IOException e) {
      logs.close();
      throw e;
    }
    Storage storage =
        new Storage(
            config, disk, logs, recovery.resume(loop, onFailure), checkpoints, loop, onFailure);
    try {
      Checkpoint first = new Checkpoint(logs, storage.journal);
      first.write(disk, checkpoints);
      storage.journal.start();
      first.finish();
    } catch (IOException e) {
      storage.close(() -> false);
      throw e;
    }
    return storage;
  }

  public Collection<StoredLog> logs() {
    return logs.all();
  }

  /**
   * Creates a log.
   *
   * @param members the node ids
   * @param existedBefore whether this node may have had the log, in a directory that is lost
   */
  public StoredLog create(LogId id, List<Integer> members, boolean existedBefore) {
    record(logs.creation(id, members, existedBefore ? Health.SOUND.forgotten() : Health.SOUND));
    return logs.get(id);
  }

  /** The files go once the deletion is synced, since recovery needs them until then. */
  public CompletableFuture<Void> delete(StoredLog log) {
    record(new Change.Delete(log.id()));
    CompletableFuture<Void> deleted = new CompletableFuture<>();
    journal.afterSync(
        () ->
            inBackground(
                () -> {
                  log.segments().close();
                  logs.deleteFiles(logs.directoryOf(log.id()));
                },
                failure -> {
                  failure.ifPresent(space::excuse);
                  deleted.complete(null);
                }));
    return deleted;
  }

  public void vote(StoredLog log, long term, String votedFor) {
    record(new Change.Vote(log.id(), term, votedFor));
  }

  public void diagnose(StoredLog log, Health health) {
    record(new Change.Diagnosis(log.id(), health));
  }

  /** Replaces any entries at or after this one's index. The caller keeps its reference. */
  public void append(StoredLog log, Entry entry) {
    record(new Change.Append(log.id(), entry, log.storedIndex()));
  }

  /**
   * Moves committed entries to the segments, where they can be read.
   *
   * @return false if the disk is full, and the call has to be repeated
   */
  public boolean commit(StoredLog log, long index) {
    Change commit = new Change.Commit(log.id(), index);
    try {
      logs.apply(commit, 0);
    } catch (IOException e) {
      space.excuse(e);
      return false;
    }
    if (log.id().isVital()) {
      // Its owner reads it at the next start, maybe with no leader to say how far it is committed.
      journal.append(commit);
    }
    return true;
  }

  private void record(Change change) {
    try {
      logs.apply(change, journal.append(change));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The last entry of a log that is synced, or -1. A truncation lowers it. */
  public long syncedIndex(StoredLog log) {
    return log.storedIndex() + log.tail().countSynced(journal.syncedMark());
  }

  public boolean isFullFor(StoredLog log) {
    return space.isFullFor(log.id());
  }

  /** Whether a leader may append more records now. */
  public boolean hasRoomToLead(StoredLog log) {
    if (log.tail().isEmpty()) {
      return log.id().isVital()
          || (journal.hasRoom() && logs.tailBytes() < TAIL_BYTES_FOR_FIRST_ENTRY);
    }
    return journal.hasRoom()
        && logs.tailBytes() < TAIL_BYTES
        && log.tail().bytes() < TAIL_BYTES_PER_LOG;
  }

  /** Whether a follower's journal and memory take more records now. */
  public boolean hasRoomToFollow(StoredLog log) {
    return log.id().isVital() || (journal.hasRoom() && logs.tailBytes() < TAIL_BYTES_FOR_FOLLOWERS);
  }

  /** Writes the changes so far to the journal, and starts their sync. */
  public void write() {
    journal.write();
    if (journal.isCheckpointDue()
        && !checkpointing
        && System.nanoTime() - nextCheckpointNanos >= 0) {
      startCheckpoint();
    }
  }

  /** Runs an action after the next {@link #write}. */
  public void afterWrite(Runnable action) {
    journal.afterWrite(action);
  }

  /** Runs an action once all changes so far are synced, which may be at once. */
  public void afterSync(Runnable action) {
    journal.afterSync(action);
  }

  /** Whether one sync has been running for longer than a limit. */
  public boolean isStalled(Duration limit) {
    return journal.isStalled(limit);
  }

  private void startCheckpoint() {
    checkpointing = true;
    Checkpoint checkpoint = new Checkpoint(logs, journal);
    inBackground(
        () -> checkpoint.write(disk, checkpoints),
        failure -> {
          checkpointing = false;
          if (failure.isPresent()) {
            space.excuse(failure.get());
            nextCheckpointNanos = System.nanoTime() + CHECKPOINT_RETRY.toNanos();
          } else {
            checkpoint.finish();
          }
        });
  }

  private void inBackground(DiskWork work, Consumer<Optional<IOException>> then) {
    background.execute(
        () -> {
          try {
            work.run();
            loop.execute(() -> then.accept(Optional.empty()));
          } catch (SyncFailedException | RuntimeException e) {
            onFailure.accept(e);
          } catch (IOException e) {
            loop.execute(() -> then.accept(Optional.of(e)));
          }
        });
  }

  /**
   * For any thread, once the loop has stopped using the storage.
   *
   * @param healthy asked once the background work has ended; if true, a last checkpoint spares the
   *     next start a replay
   */
  public void close(BooleanSupplier healthy) throws IOException {
    try {
      background.shutdown();
      background.awaitTermination(1, TimeUnit.HOURS);
      journal.close();
      if (healthy.getAsBoolean()) {
        new Checkpoint(logs, journal).write(disk, checkpoints);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("closing was interrupted");
    } finally {
      logs.close();
    }
  }
}
