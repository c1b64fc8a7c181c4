package io.flotilla.node.partition;

import io.flotilla.log.LogException;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.node.settings.TopicSettings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Deletes the start of a partition on request (KIP-107). */
public final class RecordDeletion {
  /** Stands for the offset after the last committed record. */
  public static final long END = -1;

  private RecordDeletion() {}

  /**
   * Completes with the start offset, once that is committed at or past the given offset.
   *
   * @throws PartitionException if the topic only compacts
   */
  public static CompletableFuture<Long> before(
      long offset, LedPartition partition, TopicSettings settings, Duration timeout) {
    if (settings.keepsEveryKey()) {
      throw new PartitionException(
          PartitionException.Reason.KEPT_BY_POLICY,
          "Records cannot be deleted from a topic whose cleanup.policy is compact alone.");
    }
    ReplicatedLog log = partition.log();
    return log.latestOffset()
        .thenCompose(
            end -> {
              if (offset < END || offset > end) {
                throw new LogException(
                    LogException.Reason.OFFSET_OUT_OF_RANGE,
                    "Offset %d is outside the log, which ends at %d.".formatted(offset, end));
              }
              return log.deleteBefore(offset == END ? end : offset, timeout);
            });
  }
}
