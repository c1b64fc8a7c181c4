package io.flotilla.node.lag;

import static java.util.stream.Collectors.toMap;

import io.flotilla.node.cluster.codec.Decoder;
import io.flotilla.node.cluster.codec.Encoder;
import io.flotilla.node.groups.Position;
import io.flotilla.node.groups.codec.MemberFormat;
import io.flotilla.node.lag.LagCall.Probe;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/** The bytes of the calls about lag, and of their answers. */
final class LagCodec {
  /** Versions from here up are apart from those of the core's calls, which share the channel. */
  private static final int FORMAT_VERSION = 64;

  private static final int POSITIONS = 1;
  private static final int EXTENTS = 2;

  private LagCodec() {}

  static boolean isLagCall(byte[] request) {
    return request.length > 0 && request[0] >= FORMAT_VERSION;
  }

  static byte[] encode(LagCall call) {
    Encoder out = new Encoder(FORMAT_VERSION);
    if (call instanceof LagCall.Positions positions) {
      out.tag(POSITIONS).string(positions.groupId());
    } else {
      out.tag(EXTENTS).each(((LagCall.Extents) call).probes(), probe -> write(out, probe));
    }
    return out.toBytes();
  }

  static LagCall decodeCall(byte[] bytes) {
    return read(
        bytes,
        in -> {
          int tag = in.tag();
          return switch (tag) {
            case POSITIONS -> new LagCall.Positions(in.string());
            case EXTENTS -> new LagCall.Extents(in.list(() -> readProbe(in)));
            default -> throw Decoder.unknown("call", tag);
          };
        });
  }

  static byte[] encodePositions(List<Position> positions) {
    Encoder out = new Encoder(FORMAT_VERSION);
    return out.each(positions, position -> write(out, position)).toBytes();
  }

  static List<Position> decodePositions(byte[] bytes) {
    return read(bytes, in -> in.list(() -> readPosition(in)));
  }

  static byte[] encodeExtents(Map<Probe, Extent> extents) {
    Encoder out = new Encoder(FORMAT_VERSION);
    return out.each(
            extents.entrySet(),
            it -> {
              Extent extent = it.getValue();
              write(out, it.getKey());
              out.int64(extent.startOffset())
                  .int64(extent.endOffset())
                  .int64(extent.oldestUnreadMillis())
                  .int64(extent.unreadBytes());
            })
        .toBytes();
  }

  static Map<Probe, Extent> decodeExtents(byte[] bytes) {
    return read(bytes, in -> in.list(() -> Map.entry(readProbe(in), readExtent(in)))).stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static <T> T read(byte[] bytes, Function<Decoder, T> reader) {
    return Decoder.read(ByteBuffer.wrap(bytes), FORMAT_VERSION, reader);
  }

  private static void write(Encoder out, Probe probe) {
    MemberFormat.write(out, probe.partition());
    out.int64(probe.offset());
  }

  private static Probe readProbe(Decoder in) {
    return new Probe(MemberFormat.readPartition(in), in.int64());
  }

  private static Extent readExtent(Decoder in) {
    return new Extent(in.int64(), in.int64(), in.int64(), in.int64());
  }

  private static void write(Encoder out, Position position) {
    write(out, Probe.of(position));
    Position.Owner owner = position.owner();
    out.string(position.groupId()).bool(owner != null);
    if (owner != null) {
      MemberFormat.write(out.string(owner.memberId()), owner.identity());
    }
  }

  private static Position readPosition(Decoder in) {
    Probe probe = readProbe(in);
    return new Position(
        in.string(),
        probe.partition(),
        probe.offset() < 0 ? OptionalLong.empty() : OptionalLong.of(probe.offset()),
        in.bool() ? new Position.Owner(in.string(), MemberFormat.readIdentity(in)) : null);
  }
}
