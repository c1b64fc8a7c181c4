package io.flotilla.node.partition;

import io.flotilla.log.Acks;
import io.flotilla.log.AppendOptions;
import io.flotilla.node.settings.TopicSettings;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.record.internal.CompressionType;
import org.jspecify.annotations.Nullable;

/** One batch on its way into one partition. An {@link Appender} hands it from thread to thread. */
public final class Write {
  private final LedPartition partition;
  private final TopicSettings settings;
  private final ByteBuf bytes;
  private final Batch batch;
  private final CompletableFuture<Long> baseOffset = new CompletableFuture<>();
  private @Nullable PartitionException refusal;

  /** Takes over one reference to the bytes, which is released once the write has been submitted. */
  public Write(LedPartition partition, TopicSettings settings, ByteBuf bytes) {
    this.partition = partition;
    this.settings = settings;
    this.bytes = bytes;
    this.batch = new Batch(bytes.nioBuffer());
  }

  /** Whether the batch needs a codec that older protocol versions lack. */
  public boolean usesZstd() {
    return batch.isCompressed() && batch.codecId() == CompressionType.ZSTD.id;
  }

  /** The offset of the first record. Fails with a PartitionException or a LogException. */
  public CompletableFuture<Long> baseOffset() {
    return baseOffset;
  }

  /** Ends the write without appending it. */
  public void abandon(Throwable cause) {
    bytes.release();
    baseOffset.completeExceptionally(cause);
  }

  Batch batch() {
    return batch;
  }

  void validate() {
    try {
      BatchValidator.validate(batch, settings.maxMessageBytes());
    } catch (PartitionException e) {
      refusal = e;
    }
  }

  void append(Acks acks, Duration timeout) {
    if (refusal != null) {
      abandon(refusal);
      return;
    }
    // As in Kafka 4, a setting above the replication factor asks for every replica.
    int minInSync = Math.min(settings.minInsyncReplicas(), partition.topic().replicationFactor());
    partition
        .log()
        .append(bytes, new AppendOptions(acks, minInSync, timeout))
        .whenComplete(
            (offset, failure) -> {
              if (failure == null) {
                baseOffset.complete(offset);
              } else {
                baseOffset.completeExceptionally(failure);
              }
            });
  }
}
