package io.flotilla.node.cluster.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableMap;

import io.flotilla.log.Member;
import io.flotilla.node.metadata.Endpoint;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.TopicSummary;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link Encoder} wrote. */
public final class Decoder {
  private final ByteBuffer bytes;

  private Decoder(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  /**
   * Reads one whole message.
   *
   * @throws IllegalArgumentException if it is of another version, or is not such a message
   */
  public static <T> T read(ByteBuffer bytes, int formatVersion, Function<Decoder, T> reader) {
    Decoder in = new Decoder(bytes);
    try {
      int version = in.tag();
      if (version != formatVersion) {
        throw new IllegalArgumentException(
            "A record or message has format %d, but this version of Flotilla reads format %d."
                .formatted(version, formatVersion));
      }
      T message = reader.apply(in);
      if (bytes.hasRemaining()) {
        throw new IllegalArgumentException("A record or message has bytes after its end.");
      }
      return message;
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("A record or message is cut short.", e);
    }
  }

  public static IllegalArgumentException unknown(String kind, int tag) {
    return new IllegalArgumentException(
        "A record or message has an unknown " + kind + ", " + tag + ".");
  }

  public int tag() {
    return bytes.get();
  }

  public boolean bool() {
    return bytes.get() != 0;
  }

  public int int32() {
    return bytes.getInt();
  }

  public long int64() {
    return bytes.getLong();
  }

  public UUID uuid() {
    return new UUID(int64(), int64());
  }

  public String string() {
    return new String(bytes(), UTF_8);
  }

  public @Nullable String optionalString() {
    return bool() ? string() : null;
  }

  public byte[] bytes() {
    byte[] value = new byte[size()];
    bytes.get(value);
    return value;
  }

  public <T> List<T> list(Supplier<T> reader) {
    return Stream.generate(reader).limit(size()).toList();
  }

  Map<String, String> settings() {
    return map(this::string);
  }

  Member member() {
    return new Member(int32(), uuid());
  }

  Registration registration() {
    return new Registration(member(), map(() -> new Endpoint(string(), int32())));
  }

  TopicSummary summary() {
    return new TopicSummary(uuid(), string(), int32(), int32());
  }

  private <V> Map<String, V> map(Supplier<V> reader) {
    return list(() -> Map.entry(string(), reader.get())).stream()
        .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Every element takes a byte, so a damaged size is caught before it is allocated. */
  private int size() {
    int size = int32();
    if (size < 0 || size > bytes.remaining()) {
      throw new BufferUnderflowException();
    }
    return size;
  }
}
