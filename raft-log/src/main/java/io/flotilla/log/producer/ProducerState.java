package io.flotilla.log.producer;

import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Bytes;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One producer's latest batches in one log, oldest first.
 *
 * @param lastWriteMillis by the log's own age, since a batch's own timestamps may be anything
 */
record ProducerState(short epoch, List<Written> batches, long lastWriteMillis) {
  /** A Kafka producer has at most five batches in flight to one node. */
  private static final int BATCHES_PER_LEADER = 5;

  /**
   * While those wait on a leader that has gone silent, it sends on to the next one, and retries
   * them only after any number of later batches. So an earlier leader's last five stay too.
   */
  private static final int MOST_BATCHES = 3 * BATCHES_PER_LEADER;

  record Written(int firstSequence, int lastSequence, long baseOffset, int leaderEpoch) {}

  static ProducerState after(@Nullable ProducerState before, BatchHeader batch, long nowMillis) {
    List<Written> earlier =
        before != null && before.epoch == batch.producerEpoch() ? before.batches : List.of();
    List<Written> batches = new ArrayList<>(earlier.size() + 1);
    batches.addAll(earlier);
    int fifthLast = batches.size() - BATCHES_PER_LEADER;
    if (fifthLast >= 0 && batches.get(fifthLast).leaderEpoch == batch.leaderEpoch()) {
      batches.remove(fifthLast);
    } else if (batches.size() == MOST_BATCHES) {
      batches.remove(0);
    }
    batches.add(
        new Written(
            batch.baseSequence(), batch.lastSequence(), batch.baseOffset(), batch.leaderEpoch()));
    return new ProducerState(batch.producerEpoch(), batches, nowMillis);
  }

  Written last() {
    return batches.get(batches.size() - 1);
  }

  /** The sequence number that a new batch of this epoch, or a later one, must start with. */
  int nextSequence(short batchEpoch) {
    return batchEpoch == epoch ? (last().lastSequence + 1) & Integer.MAX_VALUE : 0;
  }

  OptionalLong offsetOf(BatchHeader batch) {
    if (batch.producerEpoch() == epoch) {
      for (Written written : batches) {
        if (written.firstSequence == batch.baseSequence()
            && written.lastSequence == batch.lastSequence()) {
          return OptionalLong.of(written.baseOffset);
        }
      }
    }
    return OptionalLong.empty();
  }

  void writeTo(ByteBuf out) {
    out.writeShort(epoch);
    Bytes.writeList(
        out,
        batches,
        (to, batch) ->
            to.writeInt(batch.firstSequence)
                .writeInt(batch.lastSequence)
                .writeLong(batch.baseOffset)
                .writeInt(batch.leaderEpoch));
    out.writeLong(lastWriteMillis);
  }

  static ProducerState readFrom(ByteBuf in) {
    return new ProducerState(
        in.readShort(),
        Bytes.readList(
            in,
            from -> new Written(from.readInt(), from.readInt(), from.readLong(), from.readInt())),
        in.readLong());
  }
}
