package io.flotilla.log.journal;

import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.EntryId;
import io.netty.buffer.ByteBuf;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What is known to be wrong with a replica's storage.
 *
 * @param forgetful whether it may have lost any of its votes and entries
 * @param doubted the last entry that a crash may have torn, but that may also have been
 *     acknowledged and then damaged; {@link EntryId#NONE} if there is none
 * @param damagedSegments those with committed entries that cannot be read, by their first index
 */
public record Health(boolean forgetful, EntryId doubted, Set<Long> damagedSegments) {
  public static final Health SOUND = new Health(false, EntryId.NONE, Set.of());

  public Health {
    damagedSegments = Set.copyOf(damagedSegments);
  }

  public static Health readFrom(ByteBuf in) {
    return new Health(
        in.readBoolean(), EntryId.readFrom(in), Set.copyOf(Bytes.readList(in, ByteBuf::readLong)));
  }

  public void writeTo(ByteBuf out) {
    doubted.writeTo(out.writeBoolean(forgetful));
    Bytes.writeList(out, damagedSegments, ByteBuf::writeLong);
  }

  /** Whether the log has every vote and entry that it ever promised to keep. */
  public boolean keepsItsPromises() {
    return !forgetful && doubted.index() < 0;
  }

  public boolean isReadable() {
    return damagedSegments.isEmpty();
  }

  public Health forgotten() {
    return new Health(true, doubted, damagedSegments);
  }

  public Health doubting(EntryId entry) {
    return new Health(forgetful, doubted.max(entry), damagedSegments);
  }

  public Health refilled() {
    return new Health(false, EntryId.NONE, damagedSegments);
  }

  public Health damagedIn(long segment) {
    Set<Long> more = new HashSet<>(damagedSegments);
    more.add(segment);
    return new Health(forgetful, doubted, more);
  }

  /** Damage goes with the segment that has it. */
  public Health within(List<Long> segments) {
    Set<Long> left = new HashSet<>(segments);
    left.retainAll(damagedSegments);
    return new Health(forgetful, doubted, left);
  }

  public Health mendedIn(long segment) {
    Set<Long> fewer = new HashSet<>(damagedSegments);
    fewer.remove(segment);
    return new Health(forgetful, doubted, fewer);
  }
}
