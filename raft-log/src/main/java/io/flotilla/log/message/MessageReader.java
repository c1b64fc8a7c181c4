package io.flotilla.log.message;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.EntryId;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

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
      case WITHDRAW -> new Message.Withdraw(log(in));
      case SURVEY -> new Message.Survey(in.readLong(), log(in));
      case STANDING ->
          new Message.Standing(
              in.readLong(), in.readLong(), EntryId.readFrom(in), in.readBoolean());
      case COPY_REQUEST -> new Message.CopyRequest(in.readLong(), log(in), in.readLong());
      case COPIES -> readCopies(in);
      case OFFER -> new Message.Offer(log(in), in.readLong());
      case BASE_REQUEST -> new Message.BaseRequest(in.readLong(), log(in));
      case BASE_REPLY -> new Message.BaseReply(in.readLong(), rest(in));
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
            : null,
        Bytes.readList(in, Bytes::readMember));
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
            in.readBoolean(),
            entries);
    entries.addAll(readEntries(in, append.previousIndex() + 1, Bytes::allocate));
    return append;
  }

  private static Message readCopies(ByteBuf in) {
    long id = in.readLong();
    long fromIndex = in.readLong();
    return new Message.Copies(
        id,
        fromIndex,
        in.readLong(),
        readEntries(in, fromIndex, size -> Unpooled.wrappedBuffer(new byte[size]).clear()));
  }

  /** Copies the payloads, since a slice would keep the whole receive buffer in memory. */
  private static List<Entry> readEntries(
      ByteBuf in, long firstIndex, IntFunction<ByteBuf> buffers) {
    List<Entry> entries = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      long term = in.readLong();
      Entry.Kind kind = KINDS.get(in.readByte());
      int crc = in.readInt();
      Entry entry =
          new Entry(term, firstIndex + entries.size(), kind, in.readSlice(in.readInt()), crc);
      if (!entry.isIntact()) {
        throw new IllegalArgumentException("entry " + entry.index() + " was damaged on its way");
      }
      entries.add(entry);
    }
    entries.replaceAll(
        entry ->
            new Entry(
                entry.term(),
                entry.index(),
                entry.kind(),
                buffers.apply(entry.size()).writeBytes(entry.payload()),
                entry.crc()));
    return entries;
  }

  private static LogId log(ByteBuf in) {
    return new LogId(in.readLong());
  }

  private static ByteBuf rest(ByteBuf in) {
    return Unpooled.wrappedBuffer(ByteBufUtil.getBytes(in));
  }
}
