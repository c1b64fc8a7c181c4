package io.flotilla.node.cluster.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.log.Member;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.TopicSummary;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one message. Numbers are big-endian, and a string or collection follows its size. */
public final class Encoder {
  private final ByteBuf bytes = Unpooled.buffer();

  public Encoder(int formatVersion) {
    bytes.writeByte(formatVersion);
  }

  /** Says which of several kinds of value follows. */
  public Encoder tag(int tag) {
    bytes.writeByte(tag);
    return this;
  }

  public Encoder bool(boolean value) {
    bytes.writeBoolean(value);
    return this;
  }

  public Encoder int32(int value) {
    bytes.writeInt(value);
    return this;
  }

  public Encoder int64(long value) {
    bytes.writeLong(value);
    return this;
  }

  public Encoder uuid(UUID value) {
    return int64(value.getMostSignificantBits()).int64(value.getLeastSignificantBits());
  }

  public Encoder string(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  public Encoder optionalString(@Nullable String value) {
    return value == null ? bool(false) : bool(true).string(value);
  }

  public Encoder bytes(byte[] value) {
    bytes.writeInt(value.length).writeBytes(value);
    return this;
  }

  public <T> Encoder each(Collection<T> values, Consumer<T> writer) {
    int32(values.size());
    values.forEach(writer);
    return this;
  }

  Encoder settings(Map<String, String> settings) {
    return each(settings.entrySet(), entry -> string(entry.getKey()).string(entry.getValue()));
  }

  Encoder member(Member member) {
    return int32(member.nodeId()).uuid(member.directoryId());
  }

  Encoder registration(Registration node) {
    return member(node.member())
        .each(
            node.listeners().entrySet(),
            it -> string(it.getKey()).string(it.getValue().host()).int32(it.getValue().port()));
  }

  Encoder summary(TopicSummary topic) {
    return uuid(topic.id())
        .string(topic.name())
        .int32(topic.partitionCount())
        .int32(topic.replicationFactor());
  }

  public byte[] toBytes() {
    return ByteBufUtil.getBytes(bytes);
  }
}
