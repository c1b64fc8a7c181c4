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
 * @param lastWriteMillis by this node's clock, since a batch's own timestamps may be anything
 */
record ProducerState(short epoch, List<Written> batches, long lastWriteMillis) {
  /** A Kafka producer has at most five batches in flight, so it retries no older one. */
  private static final int REMEMBERED_BATCHES = 5;

  record Written(int firstSequence, int lastSequence, long baseOffset) {}

  static ProducerState after(@Nullable ProducerState before, BatchHeader batch, long nowMillis) {
    List<Written> batches = new ArrayList<>(REMEMBERED_BATCHES);
    if (before != null && before.epoch == batch.producerEpoch()) {
      int count = before.batches.size();
      batches.addAll(before.batches.subList(count < REMEMBERED_BATCHES ? 0 : 1, count));
    }
    batches.add(new Written(batch.baseSequence(), batch.lastSequence(), batch.baseOffset()));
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
                .writeLong(batch.baseOffset));
    out.writeLong(lastWriteMillis);
  }

  static ProducerState readFrom(ByteBuf in) {
    return new ProducerState(
        in.readShort(),
        Bytes.readList(in, from -> new Written(from.readInt(), from.readInt(), from.readLong())),
        in.readLong());
  }
}
