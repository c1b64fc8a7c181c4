package io.flotilla.log.entry;

import io.netty.buffer.ByteBuf;
import java.util.Comparator;

/** Names an entry, or the log that it ends. The greater one is more up to date (Raft, 5.4.1). */
public record EntryId(long term, long index) implements Comparable<EntryId> {
  /** The end of an empty log. */
  public static final EntryId NONE = new EntryId(0, -1);

  private static final Comparator<EntryId> ORDER =
      Comparator.comparingLong(EntryId::term).thenComparingLong(EntryId::index);

  public static EntryId readFrom(ByteBuf in) {
    return new EntryId(in.readLong(), in.readLong());
  }

  public void writeTo(ByteBuf out) {
    out.writeLong(term).writeLong(index);
  }

  public boolean isBefore(EntryId other) {
    return compareTo(other) < 0;
  }

  public EntryId max(EntryId other) {
    return isBefore(other) ? other : this;
  }

  @Override
  public int compareTo(EntryId other) {
    return ORDER.compare(this, other);
  }
}
