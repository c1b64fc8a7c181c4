package io.flotilla.node.partition;

import io.flotilla.log.AppendOptions;
import io.flotilla.node.settings.TopicSettings;
import io.flotilla.node.traffic.AckLevel;
import io.flotilla.node.traffic.Traffic;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.jspecify.annotations.Nullable;

/** One batch on its way into one partition. An {@link Appender} hands it from thread to thread. */
public final class Write {
  private final LedPartition partition;
  private final TopicSettings settings;
  private final CompletableFuture<Long> baseOffset = new CompletableFuture<>();
  private final long arrivalNanos = System.nanoTime();
  private ByteBuf bytes;
  private Batch batch;
  private long appendTimeMillis = Batch.NO_TIMESTAMP;
  private @Nullable PartitionException refusal;
  private volatile boolean isRetry;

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

  /** The time that the records were given, or -1. Ask once {@link #baseOffset} has completed. */
  public long appendTimeMillis() {
    return appendTimeMillis;
  }

  /** Ends the write without appending it. */
  public void abandon(Throwable cause) {
    bytes.release();
    baseOffset.completeExceptionally(cause);
  }

  int size() {
    return batch.size();
  }

  /** Whether {@link #prepare} has to run a codec. */
  boolean needsCodec() {
    Compression target = settings.compression();
    return batch.isCompressed() || (target != null && target.type() != CompressionType.NONE);
  }

  /** Checks the batch, and gives it the timestamps and the codec that the topic stores. */
  void prepare(long nowMillis, Recompressor recompressor) {
    try {
      BatchValidator.validate(batch, settings, nowMillis);
      appendTimeMillis = settings.stampsAppendTime() ? nowMillis : Batch.NO_TIMESTAMP;
      Compression target = settings.compression();
      if (target != null && target.type().id != batch.codecId()) {
        batch = recompressor.recompress(batch, target, settings.maxMessageBytes(), baseOffset);
        bytes.release();
        bytes = Unpooled.wrappedBuffer(batch.bytes());
      }
    } catch (PartitionException e) {
      refusal = e;
    }
  }

  void append(AckLevel acks, Duration timeout, OffsetLookup offsets, Traffic traffic) {
    if (refusal != null) {
      abandon(refusal);
      return;
    }

    int records = batch.recordCount();
    int size = batch.size();
    CompletableFuture<Long> appended =
        partition
            .log()
            .append(
                bytes,
                new AppendOptions(acks.inLog(), settings.minInSync(), timeout),
                () -> isRetry = true);
    if (settings.stampsAppendTime()) {
      appended =
          appended.thenCompose(
              offset ->
                  isRetry
                      ? withOriginalTime(offset, offsets)
                      : CompletableFuture.completedFuture(offset));
    }
    appended.whenComplete(
        (offset, failure) -> {
          if (failure == null) {
            traffic.acknowledged(acks, System.nanoTime() - arrivalNanos);
            if (!isRetry) {
              traffic.written(partition.topic(), records, size);
            }
            baseOffset.complete(offset);
          } else {
            baseOffset.completeExceptionally(failure);
          }
        });
  }

  /** A retry is told the time that the log has, or none if the record cannot be read just now. */
  private CompletableFuture<Long> withOriginalTime(long offset, OffsetLookup offsets) {
    return offsets
        .atOffset(partition, offset)
        .handle(
            (original, unreadable) -> {
              boolean found = original != null && original.offset() == offset;
              appendTimeMillis = found ? original.timestampMillis() : Batch.NO_TIMESTAMP;
              return offset;
            });
  }
}
