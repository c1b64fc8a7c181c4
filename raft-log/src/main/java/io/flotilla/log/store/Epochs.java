package io.flotilla.log.store;

import io.flotilla.log.EpochEnd;
import io.flotilla.log.entry.Bisection;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A log's committed membership entries. Every term starts with one, so they also say where each
 * leader epoch begins. The host's event loop adds, and any thread reads.
 */
public final class Epochs {
  private record Start(int term, long index, long offset, ByteBuf membership) {
    Start(int term, long index, long offset, byte[] membership) {
      this(term, index, offset, Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(membership)));
    }
  }

  private volatile List<Start> starts = List.of();

  void add(Entry membership, long offset) {
    byte[] payload = ByteBufUtil.getBytes(membership.payload());
    Start start =
        new Start(Math.toIntExact(membership.term()), membership.index(), offset, payload);
    starts = Stream.concat(starts.stream(), Stream.of(start)).toList();
  }

  /** Forgets the epochs that end by an index, and have no records at or after an offset. */
  void trim(long index, long startOffset) {
    List<Start> known = starts;
    starts =
        IntStream.range(0, known.size())
            .filter(
                i ->
                    i + 1 == known.size()
                        || known.get(i + 1).index > index
                        || known.get(i + 1).offset > Math.max(startOffset, known.get(i).offset))
            .mapToObj(known::get)
            .toList();
  }

  /** The term of a committed entry, from the last one that was trimmed to. */
  long termAt(long index) {
    return Bisection.lastWhere(starts, start -> start.index <= index).term;
  }

  /** The last membership entry at or before an index. Its payload needs no release. */
  Optional<Entry> membershipAt(long index) {
    List<Start> known = starts;
    int count = Bisection.countWhere(known, start -> start.index <= index);
    if (count == 0) {
      return Optional.empty();
    }
    Start start = known.get(count - 1);
    return Optional.of(
        Entry.of(start.term, start.index, Entry.Kind.MEMBERSHIP, start.membership.duplicate()));
  }

  public int epochAt(long offset) {
    return starts.isEmpty()
        ? -1
        : Bisection.lastWhere(starts, start -> start.offset <= offset).term;
  }

  /** The latest epoch ends at the committed offset, which the caller reads first. */
  public EpochEnd endOf(int epoch, long committedOffset) {
    List<Start> known = starts;
    int count = Bisection.countWhere(known, start -> start.term <= epoch);
    if (epoch < 0 || known.isEmpty()) {
      return EpochEnd.UNKNOWN;
    }
    if (count == known.size()) {
      return known.get(count - 1).term == epoch
          ? new EpochEnd(epoch, committedOffset)
          : EpochEnd.UNKNOWN;
    }
    return new EpochEnd(count == 0 ? epoch : known.get(count - 1).term, known.get(count).offset);
  }

  void writeTo(ByteBuf out, long upToIndex) {
    Bytes.writeList(
        out,
        starts.stream().filter(start -> start.index <= upToIndex).toList(),
        (to, start) ->
            Bytes.writeArray(
                to.writeInt(start.term).writeLong(start.index).writeLong(start.offset),
                ByteBufUtil.getBytes(start.membership)));
  }

  /** Reads past what {@link #writeTo} wrote. */
  static void skip(ByteBuf in) {
    new Epochs().restore(in);
  }

  void restore(ByteBuf in) {
    starts =
        List.copyOf(
            Bytes.readList(
                in,
                from ->
                    new Start(
                        from.readInt(), from.readLong(), from.readLong(), Bytes.readArray(from))));
  }
}
