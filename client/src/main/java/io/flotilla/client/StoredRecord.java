package io.flotilla.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record that was read. Its arrays belong to the reader. */
public final class StoredRecord {
  private final TopicPartition partition;
  private final long offset;
  private final long timestampMillis;
  private final byte @Nullable [] key;
  private final byte @Nullable [] value;
  private final List<Header> headers;

  public StoredRecord(
      TopicPartition partition,
      long offset,
      long timestampMillis,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> headers) {
    this.partition = partition;
    this.offset = offset;
    this.timestampMillis = timestampMillis;
    this.key = key;
    this.value = value;
    this.headers = List.copyOf(headers);
  }

  public TopicPartition partition() {
    return partition;
  }

  public long offset() {
    return offset;
  }

  /** Since 1970; or -1 if its producer gave it none. */
  public long timestampMillis() {
    return timestampMillis;
  }

  public byte @Nullable [] key() {
    return key;
  }

  public byte @Nullable [] value() {
    return value;
  }

  /** The key, read as UTF-8. */
  public @Nullable String keyText() {
    return Arguments.text(key);
  }

  /** The value, read as UTF-8. */
  public @Nullable String text() {
    return Arguments.text(value);
  }

  public List<Header> headers() {
    return headers;
  }

  @Override
  public String toString() {
    return partition + "@" + offset;
  }
}
