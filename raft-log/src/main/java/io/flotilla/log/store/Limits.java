package io.flotilla.log.store;

import io.flotilla.log.entry.Order;
import io.netty.buffer.ByteBuf;

/**
 * What the committed {@link Order}s of a log add up to.
 *
 * <p>A consumer that has read a record must still find the tombstone that deletes it, on whichever
 * replica leads next. So tombstones go in two stages. First their offsets are <em>settled</em>: no
 * replica serves them until it has compacted them. Only a set time later may the tombstones go.
 *
 * @param startOffset the records before it are deleted
 * @param compactOffset every replica is to compact the records before it
 * @param settledOffset a replica serves the records before it only in compacted form
 * @param settledMillis when that became so, by the clock of the leader of the time
 * @param tombstoneOffset the tombstones before it may go
 */
public record Limits(
    long startOffset,
    long compactOffset,
    long settledOffset,
    long settledMillis,
    long tombstoneOffset) {
  public static final Limits NONE = new Limits(0, 0, 0, 0, 0);

  public Limits after(Order order) {
    long value = order.value();
    return switch (order.type()) {
      case ROLL -> this;
      case START ->
          new Limits(
              Math.max(startOffset, value),
              compactOffset,
              settledOffset,
              settledMillis,
              tombstoneOffset);
      case COMPACT ->
          new Limits(
              startOffset,
              Math.max(compactOffset, value),
              settledOffset,
              settledMillis,
              tombstoneOffset);
      case SETTLE -> new Limits(startOffset, compactOffset, compactOffset, value, settledOffset);
    };
  }

  static Limits readFrom(ByteBuf in) {
    return new Limits(in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readLong());
  }

  void writeTo(ByteBuf out) {
    out.writeLong(startOffset).writeLong(compactOffset).writeLong(settledOffset);
    out.writeLong(settledMillis).writeLong(tombstoneOffset);
  }
}
