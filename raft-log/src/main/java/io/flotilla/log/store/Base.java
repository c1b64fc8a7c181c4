package io.flotilla.log.store;

import io.flotilla.log.entry.EntryId;
import io.flotilla.log.segment.Prefix;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/**
 * What a replica needs in place of the entries that another no longer has. After it, the other's
 * entries follow as usual.
 *
 * @param rest the other's epochs up to the end of the prefix, and then its summary
 */
public record Base(Prefix prefix, long lastTerm, ByteBuf rest) {
  /** It shares the bytes. */
  public static Base readFrom(ByteBuf state) {
    ByteBuf in = state.duplicate();
    return new Base(Prefix.readFrom(in), in.readLong(), in.slice());
  }

  /** They need no release. */
  public ByteBuf toBytes() {
    ByteBuf out = Unpooled.buffer();
    prefix.writeTo(out);
    return out.writeLong(lastTerm).writeBytes(rest.duplicate());
  }

  public EntryId lastEntry() {
    return new EntryId(lastTerm, prefix.lastIndex());
  }

  public Base with(Prefix copy) {
    return new Base(copy, lastTerm, rest);
  }
}
