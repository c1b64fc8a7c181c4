package io.flotilla.log.journal;

import io.flotilla.log.Histogram;
import io.flotilla.log.HostStatistics;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.disk.Sync;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * The thread that syncs the journal. Whatever was written during one sync goes out with the next,
 * so the group commit grows with the load and never waits for company.
 */
final class JournalSyncer {
  private record Written(DiskFile file, long mark, int entries, long entryBytes) {}

  private final BlockingQueue<Optional<Written>> queue = new LinkedBlockingQueue<>();
  private final Witness witness;
  private final LongConsumer onSynced;
  private final Consumer<Throwable> onFailure;
  private final Thread thread = new Thread(this::run, "flotilla-journal-sync");
  private final Histogram syncNanos = Histogram.ofNanos();
  private final Histogram syncEntries = Histogram.ofSizes(1, 7);
  private final Histogram syncBytes = Histogram.ofSizes(256, 10);
  private DiskFile current;
  private volatile boolean syncing;
  private volatile long syncStartNanos;

  JournalSyncer(
      DiskFile first, Witness witness, LongConsumer onSynced, Consumer<Throwable> onFailure) {
    this.current = first;
    this.witness = witness;
    this.onSynced = onSynced;
    this.onFailure = onFailure;
    thread.setDaemon(true);
    thread.start();
  }

  /** Files come in the journal's order, and each is closed once the next one arrives. */
  void written(DiskFile file, long mark, int entries, long entryBytes) {
    queue.add(Optional.of(new Written(file, mark, entries, entryBytes)));
  }

  HostStatistics.Syncs statistics() {
    return new HostStatistics.Syncs(
        syncNanos.snapshot(), syncEntries.snapshot(), syncBytes.snapshot());
  }

  boolean isStalled(Duration limit) {
    return syncing && System.nanoTime() - syncStartNanos > limit.toNanos();
  }

  /** Syncs what is left, ends the thread and closes the file. */
  void close() throws InterruptedException, IOException {
    queue.add(Optional.empty());
    thread.join();
    current.close();
  }

  private void run() {
    try {
      List<Optional<Written>> batch = new ArrayList<>();
      while (!batch.contains(Optional.<Written>empty())) {
        batch.clear();
        batch.add(queue.take());
        queue.drainTo(batch);
        sync(batch);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      onFailure.accept(e);
    }
  }

  private void sync(List<Optional<Written>> batch) throws IOException {
    syncStartNanos = System.nanoTime();
    syncing = true;
    long mark = -1;
    long entries = 0;
    long entryBytes = 0;
    for (Optional<Written> item : batch) {
      if (item.isPresent()) {
        if (!item.get().file.equals(current)) {
          Sync.of(current::sync);
          current.close();
          current = item.get().file;
        }
        mark = item.get().mark;
        entries += item.get().entries;
        entryBytes += item.get().entryBytes;
      }
    }
    if (mark >= 0) {
      Sync.of(current::sync);
      witness.synced(mark);
      onSynced.accept(mark);
      syncNanos.record(System.nanoTime() - syncStartNanos);
      syncEntries.record(entries);
      syncBytes.record(entryBytes);
    }
    syncing = false;
  }
}
