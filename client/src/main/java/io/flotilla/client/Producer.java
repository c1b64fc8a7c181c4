package io.flotilla.client;

import java.util.concurrent.CompletableFuture;

/**
 * Writes records. Safe to use from any number of threads, and meant to be shared.
 *
 * <p>The records that one thread sends to one partition are stored in that order. Retries, across a
 * change of leader too, neither reorder nor repeat them. A failure is a {@link FlotillaException},
 * which says whether the record was refused or {@linkplain FlotillaException#isOutcomeUnknown may
 * have been written}. Once the producer is closed, sending throws {@link IllegalStateException}.
 */
public interface Producer extends AutoCloseable {
  /** Sends a record, and waits for its acknowledgement. */
  Receipt send(NewRecord record);

  /**
   * Adds a record to a batch, and returns. It blocks only for the first record of a topic, and
   * while the producer's memory is full.
   *
   * <p>The future completes on the client's one network thread, so what is chained to it must not
   * block. A method of this client that would block there throws {@link IllegalStateException}.
   */
  CompletableFuture<Receipt> sendAsync(NewRecord record);

  /** Waits until each record that was sent before has been acknowledged, or has failed. */
  void flush();

  /** Flushes, and frees the producer. */
  @Override
  void close();
}
