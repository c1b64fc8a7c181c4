package io.flotilla.log.journal;

import io.flotilla.log.HostStatistics;
import io.flotilla.log.disk.DiskWork;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.SyncFailedException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The write-ahead journal. The owner's thread appends changes and writes all that are waiting at
 * once; another thread syncs. After a failure nothing more is written, and nothing that waits is
 * run.
 */
public final class Journal {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
  private static final int FILES_PER_CHECKPOINT = 8;
  private static final int MAX_FILES = 32;

  /** Tiny records cost more to replay than their bytes suggest. */
  private static final int MIN_RECORD_WEIGHT = 1024;

  private record Waiter(long mark, Runnable action) {}

  /** A moment in the journal, for a checkpoint to start from. */
  public record Point(long mark, long weight) {}

  private final JournalFiles files;
  private final Witness witness;
  private final int fileBytes;
  private final Consumer<Throwable> onFailure;
  private final JournalSyncer syncer;
  private final ExecutorService preparer =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("flotilla-journal-files", true));
  private final AtomicBoolean toppingUp = new AtomicBoolean();
  private final Queue<Runnable> awaitingWrite = new ArrayDeque<>();
  private final Queue<Waiter> awaitingSync = new ArrayDeque<>();
  private RecordWriter writer;
  private boolean broken;
  private long syncedMark;
  private long weight;
  private long checkpointedWeight;
  private int unwrittenEntries;
  private long unwrittenEntryBytes;

  Journal(
      JournalFiles files,
      JournalFiles.Spare first,
      Witness witness,
      int fileBytes,
      Executor owner,
      Consumer<Throwable> onFailure) {
    this.files = files;
    this.witness = witness;
    this.fileBytes = fileBytes;
    this.onFailure = onFailure;
    this.writer = new RecordWriter(first.file(), first.generation());
    this.syncedMark = writer.endMark();
    this.syncer =
        new JournalSyncer(
            first.file(), witness, mark -> owner.execute(() -> synced(mark)), onFailure);
  }

  /** Call it once a checkpoint leads to this journal, and before the first change. */
  public void start() throws IOException {
    witness.startRun();
  }

  /** Adds a change to the next write, and returns the mark after it. */
  public long append(Change change) {
    int payloadBytes = change instanceof Change.Append append ? append.entry().size() : 0;
    if (position() > 0 && position() + payloadBytes + 3L * RecordHeader.BYTES > fileBytes) {
      rollIfPossible();
    }
    writer.add(change, syncedMark);
    weight += Math.max(payloadBytes, MIN_RECORD_WEIGHT);
    unwrittenEntries += change instanceof Change.Append ? 1 : 0;
    unwrittenEntryBytes += payloadBytes;
    return writer.endMark();
  }

  /** With no spare at hand the current file grows, until {@link #hasRoom} stops the records. */
  private void rollIfPossible() {
    JournalFiles.Spare spare = broken ? null : files.nextSpare();
    if (spare != null) {
      writer.addEnd(Mark.of(spare.generation(), 0), syncedMark);
      writeWaiting();
      writer = new RecordWriter(spare.file(), spare.generation());
    }
    topUp();
  }

  /** Writes what has been appended, and starts its sync. */
  public void write() {
    if (writer.hasWaiting()) {
      writeWaiting();
    }
    while (!broken && !awaitingWrite.isEmpty()) {
      awaitingWrite.remove().run();
    }
  }

  private void writeWaiting() {
    if (broken) {
      writer.discard();
      return;
    }
    try {
      writer.write();
      syncer.written(writer.file(), writer.endMark(), unwrittenEntries, unwrittenEntryBytes);
      unwrittenEntries = 0;
      unwrittenEntryBytes = 0;
    } catch (IOException e) {
      broken = true;
      onFailure.accept(new IOException("the journal cannot be written: " + e.getMessage(), e));
    }
  }

  /** Runs an action after the next {@link #write}. */
  public void afterWrite(Runnable action) {
    awaitingWrite.add(action);
  }

  /** Runs an action once all that has been appended is synced, which may be at once. */
  public void afterSync(Runnable action) {
    if (broken) {
      return;
    }
    if (writer.endMark() == syncedMark) {
      action.run();
    } else {
      awaitingSync.add(new Waiter(writer.endMark(), action));
    }
  }

  private void synced(long mark) {
    syncedMark = mark;
    while (!awaitingSync.isEmpty() && awaitingSync.element().mark <= mark) {
      awaitingSync.remove().action.run();
    }
  }

  public long syncedMark() {
    return syncedMark;
  }

  /** For any thread. */
  public HostStatistics.Syncs syncs() {
    return syncer.statistics();
  }

  public boolean isStalled(Duration limit) {
    return syncer.isStalled(limit);
  }

  /** Whether more records should be let in. Votes and membership always fit. */
  public boolean hasRoom() {
    if (position() > fileBytes && !files.hasSpare()) {
      topUp();
      return false;
    }
    return weight - checkpointedWeight < (long) MAX_FILES * fileBytes;
  }

  public boolean isCheckpointDue() {
    return weight - checkpointedWeight >= (long) FILES_PER_CHECKPOINT * fileBytes;
  }

  public Point now() {
    return new Point(writer.endMark(), weight);
  }

  /** Frees the files that a finished checkpoint has made unnecessary. */
  public void checkpointed(Point point) {
    checkpointedWeight = point.weight;
    prepare(() -> files.recycleBefore(Mark.generation(point.mark)));
    topUp();
  }

  private void topUp() {
    if (toppingUp.compareAndSet(false, true)) {
      prepare(
          () -> {
            toppingUp.set(false);
            files.topUp();
          });
    }
  }

  private void prepare(DiskWork work) {
    preparer.execute(
        () -> {
          try {
            work.run();
          } catch (SyncFailedException | RuntimeException e) {
            onFailure.accept(e);
          } catch (IOException e) {
            LOG.debug("No journal file could be prepared; records wait until one can", e);
          }
        });
  }

  private long position() {
    return Mark.position(writer.endMark());
  }

  /** Gives up on the journal, whose directory has failed. */
  public void abandon() {
    broken = true;
    writer.discard();
    awaitingSync.clear();
  }

  /** For any thread, once the owner's has stopped using the journal. */
  public void close() throws IOException, InterruptedException {
    syncer.close();
    writer.file().close();
    preparer.shutdown();
    preparer.awaitTermination(1, TimeUnit.MINUTES);
    files.close();
    witness.close();
  }
}
