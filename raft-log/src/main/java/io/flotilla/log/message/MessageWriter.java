package io.flotilla.log.message;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.entry.ByteChain;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.netty.buffer.ByteBuf;
import java.util.List;

/** Encodes frames: a length, the format version, a tag, and then the message's fields in order. */
@SuppressWarnings("EnumOrdinal")
public final class MessageWriter {
  static final int VERSION = 1;

  private MessageWriter() {}

  /** The caller keeps its references to any payloads. */
  public static void write(Message message, ByteChain chain) {
    ByteBuf out = chain.tail();
    int lengthPosition = out.writerIndex();
    out.writeInt(0);
    long start = chain.size();
    out.writeByte(VERSION);
    if (message instanceof Message.Append append) {
      writeAppend(append, out, chain);
    } else if (message instanceof Message.Copies copies) {
      tag(out, Tag.COPIES)
          .writeLong(copies.id())
          .writeLong(copies.fromIndex())
          .writeLong(copies.prefixIndex());
      writeEntries(copies.entries(), chain);
    } else {
      writeSmall(message, out);
    }
    out.setInt(lengthPosition, Math.toIntExact(chain.size() - start));
  }

  private static void writeAppend(Message.Append append, ByteBuf out, ByteChain chain) {
    tag(out, Tag.APPEND)
        .writeLong(append.log().value())
        .writeLong(append.id())
        .writeLong(append.term());
    out.writeLong(append.previousTerm())
        .writeLong(append.previousIndex())
        .writeLong(append.commitIndex())
        .writeBoolean(append.precedesOrder());
    writeEntries(append.entries(), chain);
  }

  private static void writeEntries(List<Entry> entries, ByteChain chain) {
    chain.tail().writeInt(entries.size());
    for (Entry entry : entries) {
      chain
          .tail()
          .writeLong(entry.term())
          .writeByte(entry.kind().ordinal())
          .writeInt(entry.crc())
          .writeInt(entry.size());
      chain.add(entry.payload());
    }
  }

  private static void writeSmall(Message message, ByteBuf out) {
    if (message instanceof Message.Appended m) {
      tag(out, Tag.APPENDED)
          .writeLong(m.log().value())
          .writeLong(m.id())
          .writeInt(m.payloadBytes());
      out.writeByte(m.outcome().ordinal())
          .writeLong(m.term())
          .writeLong(m.syncedIndex())
          .writeLong(m.commitIndex());
    } else if (message instanceof Message.Ping m) {
      tag(out, Tag.PING).writeLong(m.sentNanos());
    } else if (message instanceof Message.Pong m) {
      tag(out, Tag.PONG).writeLong(m.sentNanos());
    } else if (message instanceof Message.LaterTerm m) {
      tag(out, Tag.LATER_TERM).writeLong(m.log().value()).writeLong(m.term());
    } else if (message instanceof Message.Announce m) {
      tag(out, Tag.ANNOUNCE)
          .writeLong(m.log().value())
          .writeInt(m.leadership().epoch())
          .writeInt(m.leadership().leader());
      Bytes.writeList(out, m.leadership().inSync(), ByteBuf::writeInt);
    } else if (message instanceof Message.TakeOver m) {
      tag(out, Tag.TAKE_OVER)
          .writeLong(m.log().value())
          .writeLong(m.lastTerm())
          .writeLong(m.lastIndex());
    } else if (message instanceof Message.VoteRequest m) {
      Message.Ballot ballot = m.ballot();
      tag(out, Tag.VOTE_REQUEST)
          .writeLong(m.id())
          .writeLong(m.log().value())
          .writeLong(ballot.term());
      out.writeLong(ballot.lastTerm()).writeLong(ballot.lastIndex()).writeBoolean(ballot.preVote());
    } else if (message instanceof Message.VoteReply m) {
      tag(out, Tag.VOTE_REPLY).writeLong(m.id()).writeBoolean(m.granted()).writeLong(m.term());
    } else {
      writeRare(message, out);
    }
  }

  private static void writeRare(Message message, ByteBuf out) {
    if (message instanceof Message.Offer m) {
      tag(out, Tag.OFFER).writeLong(m.log().value()).writeLong(m.prefixIndex());
    } else if (message instanceof Message.BaseRequest m) {
      tag(out, Tag.BASE_REQUEST).writeLong(m.id()).writeLong(m.log().value());
    } else if (message instanceof Message.BaseReply m) {
      tag(out, Tag.BASE_REPLY).writeLong(m.id()).writeBytes(m.state().duplicate());
    } else if (message instanceof Message.Withdraw m) {
      tag(out, Tag.WITHDRAW).writeLong(m.log().value());
    } else if (message instanceof Message.Survey m) {
      tag(out, Tag.SURVEY).writeLong(m.id()).writeLong(m.log().value());
    } else if (message instanceof Message.Standing m) {
      m.lastEntry().writeTo(tag(out, Tag.STANDING).writeLong(m.id()).writeLong(m.term()));
      out.writeBoolean(m.forgetful());
    } else if (message instanceof Message.CopyRequest m) {
      tag(out, Tag.COPY_REQUEST)
          .writeLong(m.id())
          .writeLong(m.log().value())
          .writeLong(m.fromIndex());
    } else if (message instanceof Message.Call m) {
      tag(out, Tag.CALL).writeLong(m.id()).writeBytes(m.body().duplicate());
    } else if (message instanceof Message.Answer m) {
      tag(out, Tag.ANSWER)
          .writeLong(m.id())
          .writeBoolean(m.succeeded())
          .writeBytes(m.body().duplicate());
    } else {
      writeHello((Message.Hello) message, out);
    }
  }

  private static void writeHello(Message.Hello hello, ByteBuf out) {
    tag(out, Tag.HELLO).writeByte(hello.lane().ordinal()).writeLong(hello.sessionId());
    Bytes.writeMember(out, hello.from());
    Bytes.writeList(out, hello.founderIds(), ByteBuf::writeInt);
    ClusterIdentity cluster = hello.cluster();
    out.writeBoolean(cluster != null);
    if (cluster != null) {
      Bytes.writeUuid(out, cluster.clusterId());
      Bytes.writeList(out, cluster.founders(), Bytes::writeMember);
    }
    Bytes.writeList(out, hello.replaced(), Bytes::writeMember);
  }

  private static ByteBuf tag(ByteBuf out, Tag tag) {
    return out.writeByte(tag.ordinal());
  }
}
