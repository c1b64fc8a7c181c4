package io.flotilla.log.producer;

import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Bytes;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a log's committed batches say about their producers. Every replica keeps it. */
public final class Producers {
  private final Duration expiry;
  private final ProducerRoom room;
  private final Map<Long, ProducerState> longestIdleFirst = new LinkedHashMap<>();
  private long highestForgottenId = -1;

  /** Takes a share of the room until it is closed. */
  public Producers(Duration expiry, ProducerRoom room) {
    this.expiry = expiry;
    this.room = room;
    room.add(1, 0);
  }

  public void close() {
    room.add(-1, -longestIdleFirst.size());
  }

  public void committed(BatchHeader batch, long nowMillis) {
    if (batch.isIdempotent()) {
      ProducerState before = longestIdleFirst.remove(batch.producerId());
      room.add(0, before == null ? 1 : 0);
      longestIdleFirst.put(batch.producerId(), ProducerState.after(before, batch, nowMillis));
    }
  }

  /** Forgets the producers that have been idle for too long, or are too many. */
  public void expire(long nowMillis) {
    var producers = longestIdleFirst.entrySet().iterator();
    while (producers.hasNext()) {
      var idlest = producers.next();
      long idleMillis = nowMillis - idlest.getValue().lastWriteMillis();
      if (idleMillis <= expiry.toMillis() && !room.isExceededBy(longestIdleFirst.size())) {
        return;
      }
      highestForgottenId = Math.max(highestForgottenId, idlest.getKey());
      producers.remove();
      room.add(0, -1);
    }
  }

  @Nullable ProducerState stateOf(long producerId) {
    return longestIdleFirst.get(producerId);
  }

  boolean mayHaveForgotten(long producerId) {
    return producerId <= highestForgottenId;
  }

  public void writeTo(ByteBuf out) {
    out.writeLong(highestForgottenId);
    Bytes.writeList(
        out,
        longestIdleFirst.entrySet(),
        (to, producer) -> producer.getValue().writeTo(to.writeLong(producer.getKey())));
  }

  /** Replaces all that is known. */
  public void restore(ByteBuf in) {
    room.add(0, -longestIdleFirst.size());
    longestIdleFirst.clear();
    highestForgottenId = in.readLong();
    Bytes.readList(in, from -> Map.entry(from.readLong(), ProducerState.readFrom(from)))
        .forEach(producer -> longestIdleFirst.put(producer.getKey(), producer.getValue()));
    room.add(0, longestIdleFirst.size());
  }
}
