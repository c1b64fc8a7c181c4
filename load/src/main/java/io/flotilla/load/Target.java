package io.flotilla.load;

import java.util.concurrent.CompletionStage;

/** A client, as the driver sees it. */
@FunctionalInterface
public interface Target {
  /**
   * Sends a record, and may block while the client is full.
   *
   * @param number counts the records of a run from 0
   * @return completes, in either way, once the record's fate is settled
   */
  CompletionStage<?> send(long number, byte[] value);
}
