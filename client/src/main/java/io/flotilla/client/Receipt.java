package io.flotilla.client;

/**
 * Where a record was written.
 *
 * @param offset -1 with {@link Acks#NONE}
 */
public record Receipt(TopicPartition partition, long offset) {}
