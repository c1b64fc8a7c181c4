package io.flotilla.log.store;

import io.flotilla.log.entry.Order;
import io.flotilla.log.producer.Producers;
import io.netty.buffer.ByteBuf;

/**
 * The state that a log's committed entries add up to: its limits and its producers. One that was
 * taken from another replica may be ahead of the log, and then passes over the entries that it
 * covers. It belongs to the host's event loop, but for {@link #limits}.
 */
final class Summary {
  private final Producers producers;
  private volatile Limits limits = Limits.NONE;
  private Age age = Age.from(0);
  private long lastIndex = -1;

  Summary(Producers producers) {
    this.producers = producers;
  }

  Limits limits() {
    return limits;
  }

  Producers producers() {
    return producers;
  }

  void add(Tail.Slot committed) {
    if (committed.entry().index() > lastIndex) {
      lastIndex = committed.entry().index();
      Order order = committed.entry().order();
      if (order != null) {
        limits = limits.after(order);
      }
      long nowMillis = age.millis();
      committed.batches().forEach(batch -> producers.committed(batch, nowMillis));
      producers.expire(nowMillis);
    }
  }

  void writeTo(ByteBuf out) {
    producers.expire(age.millis());
    limits.writeTo(out.writeLong(lastIndex));
    producers.writeTo(out.writeLong(age.millis()));
  }

  /** Takes over what was written, unless this one has got further. */
  void adopt(ByteBuf in) {
    long theirLastIndex = in.readLong();
    if (theirLastIndex > lastIndex) {
      lastIndex = theirLastIndex;
      limits = Limits.readFrom(in);
      age = Age.from(in.readLong());
      producers.restore(in);
    }
  }
}
