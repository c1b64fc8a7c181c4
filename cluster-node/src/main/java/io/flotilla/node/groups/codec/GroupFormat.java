package io.flotilla.node.groups.codec;

import io.flotilla.node.cluster.codec.Decoder;
import io.flotilla.node.cluster.codec.Encoder;
import io.flotilla.node.coordinator.EventFormat;
import io.flotilla.node.groups.CommittedOffset;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.GroupType;
import io.flotilla.node.groups.state.GroupEvent;
import io.flotilla.node.groups.state.Header;
import io.flotilla.node.groups.state.StoredOffset;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys and values of the offsets topic. A tag, or a place in a list of them, is never reused.
 */
public final class GroupFormat implements EventFormat<GroupEvent> {
  private static final int FORMAT_VERSION = 1;

  private static final int HEADER = 1;
  private static final int MEMBER = 2;
  private static final int OFFSET = 3;

  private static final List<GroupType> TYPES = List.of(GroupType.CLASSIC, GroupType.CONSUMER);
  private static final List<GroupState> STATES =
      List.of(
          GroupState.EMPTY,
          GroupState.PREPARING_REBALANCE,
          GroupState.COMPLETING_REBALANCE,
          GroupState.STABLE);

  @Override
  public byte[] keyOf(GroupEvent event) {
    Encoder out = new Encoder(FORMAT_VERSION).string(event.groupId());
    if (event instanceof GroupEvent.OffsetSet set) {
      MemberFormat.write(out.tag(OFFSET), set.partition());
    } else if (event instanceof GroupEvent.MemberSet set) {
      out.tag(MEMBER).string(set.memberId());
    } else {
      out.tag(HEADER);
    }
    return out.toBytes();
  }

  @Override
  public byte @Nullable [] valueOf(GroupEvent event) {
    if (event instanceof GroupEvent.OffsetSet set) {
      return valueOf(set.offset(), GroupFormat::writeOffset);
    }
    if (event instanceof GroupEvent.MemberSet set) {
      return valueOf(set.member(), MemberFormat::write);
    }
    return valueOf(((GroupEvent.HeaderSet) event).header(), GroupFormat::writeHeader);
  }

  @Override
  public GroupEvent read(ByteBuffer key, @Nullable ByteBuffer value) {
    return Decoder.read(key, FORMAT_VERSION, in -> readEvent(in, value));
  }

  private static GroupEvent readEvent(Decoder key, @Nullable ByteBuffer value) {
    String groupId = key.string();
    int tag = key.tag();
    return switch (tag) {
      case HEADER -> new GroupEvent.HeaderSet(groupId, readValue(value, GroupFormat::readHeader));
      case MEMBER -> {
        String memberId = key.string();
        yield new GroupEvent.MemberSet(
            groupId, memberId, readValue(value, in -> MemberFormat.read(in, memberId)));
      }
      case OFFSET ->
          new GroupEvent.OffsetSet(
              groupId, MemberFormat.readPartition(key), readValue(value, GroupFormat::readOffset));
      default -> throw Decoder.unknown("key", tag);
    };
  }

  private static <T> byte @Nullable [] valueOf(@Nullable T value, BiConsumer<Encoder, T> writer) {
    if (value == null) {
      return null;
    }
    Encoder out = new Encoder(FORMAT_VERSION);
    writer.accept(out, value);
    return out.toBytes();
  }

  private static <T> @Nullable T readValue(
      @Nullable ByteBuffer value, Function<Decoder, T> reader) {
    return value == null ? null : Decoder.read(value, FORMAT_VERSION, reader);
  }

  private static void writeOffset(Encoder out, StoredOffset offset) {
    CommittedOffset committed = offset.committed();
    out.int64(committed.offset()).int32(committed.leaderEpoch()).string(committed.metadata());
    out.int64(offset.commitMillis()).int64(offset.retentionMillis());
  }

  private static StoredOffset readOffset(Decoder in) {
    return new StoredOffset(
        new CommittedOffset(in.int64(), in.int32(), in.string()), in.int64(), in.int64());
  }

  private static void writeHeader(Encoder out, Header header) {
    out.tag(TYPES.indexOf(header.type())).tag(STATES.indexOf(header.state()));
    out.string(header.protocolType()).int32(header.generation()).string(header.assignor());
    out.string(header.leaderId()).int64(header.sinceMillis());
  }

  private static Header readHeader(Decoder in) {
    return new Header(
        TYPES.get(in.tag()),
        STATES.get(in.tag()),
        in.string(),
        in.int32(),
        in.string(),
        in.string(),
        in.int64());
  }
}
