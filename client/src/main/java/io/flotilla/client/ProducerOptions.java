package io.flotilla.client;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * How a {@link Producer} sends.
 *
 * @param acks {@link Acks#ALL} by default
 * @param compression none by default. It costs time on the client's thread and on the leader.
 * @param linger how long a batch waits for more records; by default not at all, since records
 *     gather anyway while earlier batches are under way
 * @param batchBytes the size at which a batch is full, before compression; 256 KiB
 * @param memoryBytes for records that are not yet acknowledged; 16 MiB. When it is used up, sending
 *     blocks. A larger record goes alone.
 * @param deliveryTimeout how long a record is retried, and how long sending may block; 2 minutes
 * @param partitioner {@link Partitioner#byKey} by default
 */
public record ProducerOptions(
    Acks acks,
    Compression compression,
    Duration linger,
    int batchBytes,
    int memoryBytes,
    Duration deliveryTimeout,
    Partitioner partitioner) {
  public ProducerOptions {
    requireNonNull(acks, "acks");
    requireNonNull(compression, "compression");
    requireNonNull(partitioner, "partitioner");
    Arguments.millisFrom(0, linger, "The linger");
    Arguments.atLeast(1, batchBytes, "The size of a batch");
    Arguments.atLeast(1024, memoryBytes, "The producer's memory");
    Arguments.millisFrom(linger.toMillis() + 1, deliveryTimeout, "The delivery timeout");
  }

  public static ProducerOptions defaults() {
    return new ProducerOptions(
        Acks.ALL,
        Compression.NONE,
        Duration.ZERO,
        256 << 10,
        16 << 20,
        Duration.ofMinutes(2),
        Partitioner.byKey());
  }

  public ProducerOptions withAcks(Acks level) {
    return new ProducerOptions(
        level, compression, linger, batchBytes, memoryBytes, deliveryTimeout, partitioner);
  }

  public ProducerOptions withCompression(Compression codec) {
    return new ProducerOptions(
        acks, codec, linger, batchBytes, memoryBytes, deliveryTimeout, partitioner);
  }

  public ProducerOptions withLinger(Duration wait) {
    return new ProducerOptions(
        acks, compression, wait, batchBytes, memoryBytes, deliveryTimeout, partitioner);
  }

  public ProducerOptions withBatchBytes(int bytes) {
    return new ProducerOptions(
        acks, compression, linger, bytes, memoryBytes, deliveryTimeout, partitioner);
  }

  public ProducerOptions withMemoryBytes(int bytes) {
    return new ProducerOptions(
        acks, compression, linger, batchBytes, bytes, deliveryTimeout, partitioner);
  }

  public ProducerOptions withDeliveryTimeout(Duration timeout) {
    return new ProducerOptions(
        acks, compression, linger, batchBytes, memoryBytes, timeout, partitioner);
  }

  public ProducerOptions withPartitioner(Partitioner chooser) {
    return new ProducerOptions(
        acks, compression, linger, batchBytes, memoryBytes, deliveryTimeout, chooser);
  }
}
