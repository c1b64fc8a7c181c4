package io.flotilla.client;

/** Chooses a record's partition. It is called on the sending thread, so by many at once. */
@FunctionalInterface
public interface Partitioner {
  /**
   * Leaves the choice to the producer, which fills a batch for one live partition after another.
   */
  int ANY = -1;

  /** An index below the count, or {@link #ANY}. */
  int partition(NewRecord record, int partitionCount);

  /** Maps a key to the same partition as Kafka's Java client, and a record without one to any. */
  static Partitioner byKey() {
    return (record, partitionCount) -> {
      byte[] key = record.key();
      return key == null ? ANY : (Murmur2.hash(key) & Integer.MAX_VALUE) % partitionCount;
    };
  }
}
