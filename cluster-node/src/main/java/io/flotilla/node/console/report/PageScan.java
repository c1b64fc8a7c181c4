package io.flotilla.node.console.report;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import io.flotilla.node.partition.StoredRecord;
import io.flotilla.node.partition.StoredRecords;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Reads one page of records from a range of offsets. It ends early once it has gone through 16 MiB,
 * and the page's next offset then says where to go on. Owned by the console's reader.
 */
final class PageScan {
  /** Shared evenly between the records that were asked for. */
  private static final int PAGE_BYTES = 2 << 20;

  private static final int MAX_SCANNED_BYTES = 16 << 20;
  private static final int SLICE_BYTES = 256 << 10;

  private final ReplicatedLog log;
  private final Executor reader;
  private final long fromOffset;
  private final long untilOffset;
  private final int limit;
  private final List<RecordRow> rows = new ArrayList<>();
  private long nextOffset;
  private long scannedBytes;

  PageScan(ReplicatedLog log, Executor reader, long fromOffset, long untilOffset, int limit) {
    this.log = log;
    this.reader = reader;
    this.fromOffset = fromOffset;
    this.untilOffset = untilOffset;
    this.limit = limit;
    nextOffset = fromOffset;
  }

  CompletableFuture<RecordPages.Page> read() {
    if (isDone()) {
      return completedFuture(
          new RecordPages.Page(
              log.startOffset(), log.committedOffset(), fromOffset, nextOffset, rows));
    }
    return log.read(nextOffset, SLICE_BYTES, true)
        .thenAcceptAsync(this::take, reader)
        .thenCompose(taken -> read());
  }

  private boolean isDone() {
    return nextOffset >= untilOffset || rows.size() == limit || scannedBytes >= MAX_SCANNED_BYTES;
  }

  private void take(Slice slice) {
    try (slice;
        StoredRecords records = new StoredRecords(StoredRecords.bytesOf(slice))) {
      while (records.hasNext()) {
        StoredRecord record = records.next();
        if (record.offset() >= untilOffset) {
          break;
        }
        // A batch is read whole, so it may start before the range.
        if (record.offset() >= nextOffset) {
          rows.add(RecordRow.of(record, PAGE_BYTES / limit));
          nextOffset = record.offset() + 1;
          scannedBytes += record.size();
          if (isDone()) {
            return;
          }
        }
      }
      scannedBytes += slice.size();
      nextOffset = slice.size() == 0 ? untilOffset : Math.min(untilOffset, slice.nextOffset());
    }
  }
}
