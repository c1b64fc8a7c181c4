package io.flotilla.log.store;

import io.flotilla.log.HostConfig;
import io.flotilla.log.HostStatistics;
import io.flotilla.log.LogId;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskWork;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.journal.Change;
import io.flotilla.log.journal.Checkpoints;
import io.flotilla.log.journal.Health;
import io.flotilla.log.journal.Journal;
import io.flotilla.log.journal.JournalRecovery;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/**
 * The stored logs of one data directory. Each change goes to the journal and then to the log that
 * it names. Once the directory has failed, no change is ever reported as written or synced. It
 * belongs to the host's event loop.
 */
public final class Storage {
  /** Uncommitted entries live in memory. Past these sizes a leader makes its producers wait. */
  private static final long TAIL_BYTES_PER_LOG = 8 << 20;

  private static final long TAIL_BYTES = 48 << 20;

  /** A log with nothing uncommitted may go further, so that stuck logs do not stop the others. */
  private static final long TAIL_BYTES_FOR_FIRST_ENTRY = 96 << 20;

  private static final long TAIL_BYTES_FOR_FOLLOWERS = 192 << 20;
  private final DataDirectory directory;
  private final StoredLogs logs;
  private final Journal journal;
  private final DiskSpace space;
  private final Checkpointer checkpointer;
  private final BiConsumer<Storage, Throwable> onFailure;
  private final Map<LogId, CompletableFuture<Void>> deletions = new HashMap<>();
  private volatile boolean failed;

  /** Resumes the journal of a directory that has been recovered. */
  private Storage(
      HostConfig config,
      DataDirectory directory,
      StoredLogs logs,
      JournalRecovery recovery,
      Checkpoints checkpoints,
      Executor loop,
      BiConsumer<Storage, Throwable> onFailure)
      throws IOException {
    this.directory = directory;
    this.logs = logs;
    this.onFailure = onFailure;
    this.journal = recovery.resume(loop, this::fail);
    this.space =
        new DiskSpace(directory.disk(), directory.path(), config.reservedDiskBytes(), this::fail);
    this.checkpointer =
        new Checkpointer(directory.disk(), logs, journal, checkpoints, space, loop, this::fail);
  }

  /**
   * Recovers a directory, or sets up a new one. It ends with a checkpoint, so all that it keeps is
   * synced.
   *
   * @param onFailure hears of each fault, on any thread
   */
  static Storage open(
      HostConfig config,
      DataDirectory directory,
      NodeIdentity identity,
      StoredLogs logs,
      Executor loop,
      BiConsumer<Storage, Throwable> onFailure)
      throws IOException {
    Disk disk = directory.disk();
    Storage storage;
    try {
      disk.createDirectories(logs.directory());
      Checkpoints checkpoints = new Checkpoints(disk, directory.path());
      JournalRecovery recovery =
          new JournalRecovery(disk, directory.path().resolve("journal"), config.journalFileBytes());
      new Recovery(config, disk, directory, identity, logs).run(checkpoints, recovery);
      storage = new Storage(config, directory, logs, recovery, checkpoints, loop, onFailure);
    } catch (IOException e) {
      logs.close();
      throw e;
    }
    try {
      Checkpoint first = storage.checkpointer.writeNow();
      storage.journal.start();
      first.finish();
    } catch (IOException e) {
      storage.close(false);
      throw e;
    }
    return storage;
  }

  public Path path() {
    return directory.path();
  }

  DataDirectory directory() {
    return directory;
  }

  public Collection<StoredLog> logs() {
    return logs.all();
  }

  StoredLog log(LogId id) {
    return logs.get(id);
  }

  int partitionCount() {
    return logs.partitionCount();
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
    deletions.put(log.id(), deleted);
    DiskWork deleteFiles =
        () -> {
          log.segments().close();
          logs.deleteFiles(logs.directoryOf(log.id()));
        };
    journal.afterSync(
        () ->
            checkpointer.inBackground(
                deleteFiles,
                succeeded -> {
                  deletions.remove(log.id());
                  deleted.complete(null);
                }));
    return deleted;
  }

  /** Deletes logs before the host starts, so that they can be created again at once. */
  void deleteNow(List<StoredLog> doomed) throws IOException {
    for (StoredLog log : doomed) {
      logs.apply(new Change.Delete(log.id()), 0);
      log.segments().close();
    }
    checkpointer.writeNow().finish();
    for (StoredLog log : doomed) {
      logs.deleteFiles(logs.directoryOf(log.id()));
    }
  }

  /** Takes another replica's base, whose segments must be durable here under names of their own. */
  public void install(StoredLog log, Base base) {
    record(new Change.Install(log.id(), base.lastEntry(), base.toBytes()));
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
   * @return false if the disk is full or has failed, and the call has to be repeated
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
    if (journal.isCheckpointDue()) {
      checkpointer.start();
    }
  }

  /**
   * Frees the files that logs have dropped, and notices a directory that is gone. Call it often.
   */
  void tidy() {
    space.check();
    checkpointer.startToFreeFiles();
  }

  /** How much of another replica's segments may be copied here. For any thread. */
  public long roomToCopy() {
    return space.roomBeyond(1);
  }

  /** Compaction frees room in the end, so it may use some of the reserve. For any thread. */
  public boolean hasRoomToCompact() {
    return space.roomBeyond(0.5) > 0;
  }

  /** Runs an action after the next {@link #write}. */
  public void afterWrite(Runnable action) {
    journal.afterWrite(action);
  }

  /** Runs an action once all changes so far are synced, which may be at once. */
  public void afterSync(Runnable action) {
    journal.afterSync(action);
  }

  /** For any thread. */
  public HostStatistics.Syncs syncs() {
    return journal.syncs();
  }

  /** Whether one sync has been running for longer than a limit. */
  public boolean isStalled(Duration limit) {
    return journal.isStalled(limit);
  }

  /** Reports a fault, after which no checkpoint is taken. For any thread. */
  public void fail(Throwable cause) {
    failed = true;
    onFailure.accept(this, cause);
  }

  /**
   * Lets go of a failed directory's logs without waiting for its disk. No replica may use it now.
   */
  void abandon() {
    journal.abandon();
    logs.close();
    List.copyOf(deletions.values()).forEach(deleted -> deleted.complete(null));
    checkpointer.end();
  }

  /**
   * For any thread, once the loop has stopped using the storage.
   *
   * @param orderly if so, and nothing has failed, a last checkpoint spares the next start a replay
   */
  void close(boolean orderly) throws IOException {
    try {
      checkpointer.end();
      checkpointer.awaitEnd();
      journal.close();
      if (orderly && !failed) {
        checkpointer.writeNow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("closing was interrupted");
    } finally {
      logs.close();
    }
  }
}
