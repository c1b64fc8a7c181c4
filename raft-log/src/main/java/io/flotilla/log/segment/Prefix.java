package io.flotilla.log.segment;

import io.flotilla.log.entry.Bytes;
import io.netty.buffer.ByteBuf;
import java.util.List;

/**
 * The part of a log that no longer exists as Raft entries: deleted, or held in compacted segments.
 *
 * @param lastIndex the entry that it ends with, or -1
 * @param compactedOffset no record before it is superseded by another before it
 */
public record Prefix(long lastIndex, long endOffset, long compactedOffset, List<Outline> segments) {
  public Prefix {
    segments = List.copyOf(segments);
  }

  public static Prefix readFrom(ByteBuf in) {
    return new Prefix(
        in.readLong(), in.readLong(), in.readLong(), Bytes.readList(in, Outline::read));
  }

  public void writeTo(ByteBuf out) {
    Bytes.writeList(
        out.writeLong(lastIndex).writeLong(endOffset).writeLong(compactedOffset),
        segments,
        Outline::write);
  }
}
