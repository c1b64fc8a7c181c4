package io.flotilla.log.entry;

import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One Raft entry. Whoever keeps it holds one reference to its payload.
 *
 * @param crc the payload's CRC32C, computed by the leader and checked after every journey
 */
public record Entry(long term, long index, Kind kind, ByteBuf payload, int crc) {
  /** What a payload holds. */
  public enum Kind {
    /** Record batches, with their offsets assigned. */
    RECORDS,
    /** The group's voters, in Ratis's encoding. Every term starts with one; it takes no offset. */
    MEMBERSHIP,
    /** One {@link Order}. It takes no offset. */
    ORDER
  }

  public static Entry of(long term, long index, Kind kind, ByteBuf payload) {
    return new Entry(term, index, kind, payload, Bytes.crc(payload));
  }

  public EntryId id() {
    return new EntryId(term, index);
  }

  public int size() {
    return payload.readableBytes();
  }

  public List<BatchHeader> batches() {
    return kind == Kind.RECORDS ? BatchHeader.allOf(payload) : List.of();
  }

  public @Nullable Order order() {
    return kind == Kind.ORDER ? Order.of(payload.getLong(payload.readerIndex())) : null;
  }

  public boolean isIntact() {
    return Bytes.crc(payload) == crc;
  }

  public Entry retain() {
    payload.retain();
    return this;
  }

  public void release() {
    payload.release();
  }
}
