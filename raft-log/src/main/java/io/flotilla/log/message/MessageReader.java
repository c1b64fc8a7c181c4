package io.flotilla.log.message;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;

/** Decodes what {@link MessageWriter} encodes. */
public final class MessageReader {
  /** The largest batch, with room for what surrounds it. */
  public static final int MAX_FRAME_BYTES = ReplicatedLog.MAX_BATCH_BYTES + (1 << 20);

  private static final List<Tag> TAGS = List.of(Tag.values());
  private static final List<Entry.Kind> KINDS = List.of(Entry.Kind.values());
  private static final List<Message.Outcome> OUTCOMES = List.of(Message.Outcome.values());

  private static final List<Message.Lane> LANES = List.of(Message.Lane.values());

  private MessageReader() {}

  /**
   * Reads a frame, from just after its length. The caller releases the entries of an append, and
   * nothing else.
   *
   * @throws RuntimeException if the frame is malformed
   */
  public static Message read(ByteBuf in) {
    int version = in.readByte();
    if (version != MessageWriter.VERSION) {
      throw new IllegalArgumentException(
          "the frame has format "
              + version
              + ", and this release reads format "
              + MessageWriter.VERSION);
    }
    return switch (TAGS.get(in.readByte())) {
      case HELLO -> readHello(in);
      case PING -> new Message.Ping(in.readLong());
      case PONG -> new Message.Pong(in.readLong());
      case APPEND -> readAppend(in);
      case APPENDED ->
          new Message.Appended(
              log(in),
              in.readLong(),
              in.readInt(),
              OUTCOMES.get(in.readByte()),
              in.readLong(),
              in.readLong(),
              in.readLong());
      case LATER_TERM -> new Message.LaterTerm(log(in), in.readLong());
      case ANNOUNCE ->
          new Message.Announce(
              log(in),
              new Leadership(in.readInt(), in.readInt(), Bytes.readList(in, ByteBuf::readInt)));
      case TAKE_OVER -> new Message.TakeOver(log(in), in.readLong(), in.readLong());
      case VOTE_REQUEST ->
          new Message.VoteRequest(
              in.readLong(),
              log(in),
              new Message.Ballot(in.readLong(), in.readLong(), in.readLong(), in.readBoolean()));
      case VOTE_REPLY -> new Message.VoteReply(in.readLong(), in.readBoolean(), in.readLong());
      case CALL -> new Message.Call(in.readLong(), rest(in));
      case ANSWER -> new Message.Answer(in.readLong(), in.readBoolean(), rest(in));
    };
  }

  private static Message readHello(ByteBuf in) {
    return new Message.Hello(
        LANES.get(in.readByte()),
        in.readLong(),
        Bytes.readMember(in),
        Bytes.readList(in, ByteBuf::readInt),
        in.readBoolean()
            ? new ClusterIdentity(Bytes.readUuid(in), Bytes.readList(in, Bytes::readMember))
            : null);
  }

  private static Message readAppend(ByteBuf in) {
    List<Entry> entries = new ArrayList<>();
    Message.Append append =
        new Message.Append(
            log(in),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            entries);
    for (int count = in.readInt(); count > 0; count--) {
      long term = in.readLong();
      Entry.Kind kind = KINDS.get(in.readByte());
      int crc = in.readInt();
      Entry entry = new Entry(term, append.lastIndex() + 1, kind, in.readSlice(in.readInt()), crc);
      if (!entry.isIntact()) {
        throw new IllegalArgumentException(
            "entry " + entry.index() + " of " + append.log() + " was damaged on its way");
      }
      entries.add(entry);
    }
    // A copy, since a slice would keep the whole receive buffer in memory until the entry commits.
    entries.replaceAll(
        entry ->
            new Entry(
                entry.term(),
                entry.index(),
                entry.kind(),
                Bytes.allocate(entry.size()).writeBytes(entry.payload()),
                entry.crc()));
    return append;
  }

  private static LogId log(ByteBuf in) {
    return new LogId(in.readLong());
  }

  private static ByteBuf rest(ByteBuf in) {
    return Unpooled.wrappedBuffer(ByteBufUtil.getBytes(in));
  }
}
