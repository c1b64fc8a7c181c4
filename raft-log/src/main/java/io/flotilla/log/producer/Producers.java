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
  /** Past this many, the producer that has been idle the longest is forgotten early. */
  static final int MAX_PRODUCERS = 10_000;

  private final Duration expiry;
  private final Map<Long, ProducerState> longestIdleFirst = new LinkedHashMap<>();
  private long highestForgottenId = -1;

  public Producers(Duration expiry) {
    this.expiry = expiry;
  }

  public void committed(BatchHeader batch, long nowMillis) {
    if (batch.isIdempotent()) {
      ProducerState before = longestIdleFirst.remove(batch.producerId());
      longestIdleFirst.put(batch.producerId(), ProducerState.after(before, batch, nowMillis));
    }
  }

  /** Forgets the producers that have been idle for too long, or are too many. */
  public void expire(long nowMillis) {
    var producers = longestIdleFirst.entrySet().iterator();
    while (producers.hasNext()) {
      var idlest = producers.next();
      long idleMillis = nowMillis - idlest.getValue().lastWriteMillis();
      if (idleMillis <= expiry.toMillis() && longestIdleFirst.size() <= MAX_PRODUCERS) {
        return;
      }
      highestForgottenId = Math.max(highestForgottenId, idlest.getKey());
      producers.remove();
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

  public void restore(ByteBuf in) {
    highestForgottenId = in.readLong();
    Bytes.readList(in, from -> Map.entry(from.readLong(), ProducerState.readFrom(from)))
        .forEach(producer -> longestIdleFirst.put(producer.getKey(), producer.getValue()));
  }
}
