package io.flotilla.log;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records inside a batch, which a log needs only to compact it. One thread at a time
 * calls it. A batch is given as the remaining bytes of a buffer, whose position may be changed.
 */
public interface RecordFormat {
  /** Sees one record. Its key is valid only during the call. */
  @FunctionalInterface
  interface RecordTest {
    /** A tombstone is a record without a value. */
    boolean test(long offset, @Nullable ByteBuffer key, boolean tombstone);
  }

  /** Shows the records in order until one fails the test, and says whether all passed. */
  boolean allMatch(ByteBuffer batch, RecordTest test);

  /**
   * The batch with only the records that pass the test, which sees each once and in order. Whatever
   * is left, even no record, it keeps its base offset, last offset, leader epoch, producer and
   * sequence number. Its highest timestamp is that of the records that are left, or -1. The result
   * is valid until the next call, and for as long as the given bytes.
   */
  ByteBuffer filter(ByteBuffer batch, RecordTest keep);
}
