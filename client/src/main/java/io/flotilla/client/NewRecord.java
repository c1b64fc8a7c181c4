package io.flotilla.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A record to send. Text is stored as UTF-8. Arrays are copied when the record is sent, and may be
 * reused after that.
 */
public final class NewRecord {
  private static final int UNSET = -1;

  private final String topic;
  private final int partition;
  private final long timestampMillis;
  private final byte @Nullable [] key;
  private final byte @Nullable [] value;
  private final List<Header> headers;

  private NewRecord(
      String topic,
      int partition,
      long timestampMillis,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> headers) {
    this.topic = requireNonNull(topic, "topic");
    this.partition = partition;
    this.timestampMillis = timestampMillis;
    this.key = key;
    this.value = value;
    this.headers = headers;
  }

  /** In a compacted topic, a record whose value is null deletes its key. */
  public static NewRecord of(String topic, byte @Nullable [] value) {
    return new NewRecord(topic, UNSET, UNSET, null, value, List.of());
  }

  public static NewRecord of(String topic, String value) {
    return of(topic, value.getBytes(UTF_8));
  }

  /** Records with the same key go to the same partition, and so keep their order. */
  public NewRecord withKey(byte @Nullable [] newKey) {
    return new NewRecord(topic, partition, timestampMillis, newKey, value, headers);
  }

  public NewRecord withKey(String newKey) {
    return withKey(newKey.getBytes(UTF_8));
  }

  /** Adds a header. A name may come more than once. */
  public NewRecord withHeader(String name, String text) {
    List<Header> more = new ArrayList<>(headers);
    more.add(new Header(name, text.getBytes(UTF_8)));
    return withHeaders(more);
  }

  /** Replaces all the headers. */
  public NewRecord withHeaders(List<Header> all) {
    return new NewRecord(topic, partition, timestampMillis, key, value, List.copyOf(all));
  }

  /** Sends the record to this partition, without asking the {@link Partitioner}. */
  public NewRecord withPartition(int index) {
    Arguments.atLeast(0, index, "A partition");
    return new NewRecord(topic, index, timestampMillis, key, value, headers);
  }

  /** Gives the record this time, to the millisecond, in place of the time when it is sent. */
  public NewRecord withTimestamp(Instant time) {
    Arguments.atLeast(0, time.toEpochMilli(), "A timestamp");
    return new NewRecord(topic, partition, time.toEpochMilli(), key, value, headers);
  }

  public String topic() {
    return topic;
  }

  public OptionalInt partition() {
    return partition == UNSET ? OptionalInt.empty() : OptionalInt.of(partition);
  }

  public OptionalLong timestampMillis() {
    return timestampMillis == UNSET ? OptionalLong.empty() : OptionalLong.of(timestampMillis);
  }

  public byte @Nullable [] key() {
    return key;
  }

  public byte @Nullable [] value() {
    return value;
  }

  public List<Header> headers() {
    return headers;
  }
}
