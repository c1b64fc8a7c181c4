package io.flotilla.log.entry;

import io.flotilla.log.Member;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.zip.CRC32C;

/** The encodings that files and frames share. Numbers are big-endian. */
public final class Bytes {
  private Bytes() {}

  /** A pooled buffer outside the heap, which files and sockets take without another copy. */
  public static ByteBuf allocate(int capacity) {
    return ByteBufAllocator.DEFAULT.directBuffer(capacity);
  }

  /** The CRC32C of the readable bytes. */
  public static int crc(ByteBuf bytes) {
    return crc(bytes, bytes.readerIndex(), bytes.readableBytes());
  }

  public static int crc(ByteBuf bytes, int position, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.nioBuffer(position, length));
    return (int) crc.getValue();
  }

  public static <T> void writeList(
      ByteBuf out, Collection<T> items, BiConsumer<ByteBuf, T> writer) {
    out.writeInt(items.size());
    items.forEach(item -> writer.accept(out, item));
  }

  public static <T> List<T> readList(ByteBuf in, Function<ByteBuf, T> reader) {
    int count = in.readInt();
    List<T> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      items.add(reader.apply(in));
    }
    return items;
  }

  public static void writeArray(ByteBuf out, byte[] bytes) {
    out.writeInt(bytes.length).writeBytes(bytes);
  }

  public static byte[] readArray(ByteBuf in) {
    return ByteBufUtil.getBytes(in.readSlice(in.readInt()));
  }

  public static void writeUuid(ByteBuf out, UUID id) {
    out.writeLong(id.getMostSignificantBits()).writeLong(id.getLeastSignificantBits());
  }

  public static UUID readUuid(ByteBuf in) {
    return new UUID(in.readLong(), in.readLong());
  }

  public static void writeMember(ByteBuf out, Member member) {
    writeUuid(out.writeInt(member.nodeId()), member.directoryId());
  }

  public static Member readMember(ByteBuf in) {
    return new Member(in.readInt(), readUuid(in));
  }
}
