package io.flotilla.log.producer;

import io.flotilla.log.LogException;
import io.flotilla.log.entry.BatchHeader;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A leader's view of the producers: the committed state, overlaid with the batches that it has
 * accepted since. The overlay ends with the leader's term, so a truncation has nothing to undo.
 */
public final class SequenceCheck {
  private final Producers committed;
  private final Map<Long, ProducerState> uncommitted = new HashMap<>();

  public SequenceCheck(Producers committed) {
    this.committed = committed;
  }

  /**
   * Accepts a batch at its base offset, unless it repeats an earlier one.
   *
   * @return the original's base offset for a repeat, and nothing for a new batch
   * @throws LogException if the batch is out of order, or from a fenced producer
   */
  public OptionalLong accept(BatchHeader batch) {
    if (!batch.isIdempotent()) {
      return OptionalLong.empty();
    }
    long id = batch.producerId();
    ProducerState state = uncommitted.get(id);
    if (state == null) {
      state = committed.stateOf(id);
    }
    if (state != null) {
      OptionalLong original = state.offsetOf(batch);
      if (original.isPresent()) {
        return original;
      }
      if (batch.producerEpoch() < state.epoch()) {
        throw new LogException(
            LogException.Reason.STALE_PRODUCER_EPOCH,
            "Producer %d wrote with epoch %d, but has reached epoch %d."
                .formatted(id, batch.producerEpoch(), state.epoch()));
      }
      expectSequence(batch, state.nextSequence(batch.producerEpoch()));
    } else if (!committed.mayHaveForgotten(id)) {
      // Its first batch may have been refused a moment ago. This one must not overtake the retry.
      expectSequence(batch, 0);
    }
    uncommitted.put(id, ProducerState.after(state, batch, 0));
    return OptionalLong.empty();
  }

  /** Drops from the overlay what the committed state now covers. */
  public void committedUpTo(long offset) {
    uncommitted.values().removeIf(state -> state.last().baseOffset() < offset);
  }

  private static void expectSequence(BatchHeader batch, int expected) {
    if (batch.baseSequence() != expected) {
      throw new LogException(
          LogException.Reason.OUT_OF_ORDER_SEQUENCE,
          "Producer %d sent sequence number %d where %d comes next."
              .formatted(batch.producerId(), batch.baseSequence(), expected));
    }
  }
}
