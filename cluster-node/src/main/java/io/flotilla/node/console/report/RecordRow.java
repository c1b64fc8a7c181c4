package io.flotilla.node.console.report;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.Record;
import org.jspecify.annotations.Nullable;

/**
 * A record, cut down to a number of bytes: half for its value, and a quarter each for its key and
 * its headers.
 *
 * @param headerCount how many it has, of which only the first hundred are here
 */
record RecordRow(
    long offset,
    @Nullable Long timestamp,
    @Nullable Content key,
    @Nullable Content value,
    List<HeaderRow> headers,
    int headerCount) {
  private static final int MAX_HEADERS = 100;

  record HeaderRow(String name, @Nullable Content value) {}

  static RecordRow of(Record record, int maxBytes) {
    Header[] headers = record.headers();
    int shown = Math.min(headers.length, MAX_HEADERS);
    return new RecordRow(
        record.offset(),
        record.timestamp() < 0 ? null : record.timestamp(),
        Content.of(record.key(), maxBytes / 4),
        Content.of(record.value(), maxBytes / 2),
        Arrays.stream(headers, 0, shown).map(it -> rowOf(it, maxBytes / 8 / shown)).toList(),
        headers.length);
  }

  private static HeaderRow rowOf(Header header, int room) {
    String name = header.key();
    byte[] value = header.value();
    return new HeaderRow(
        name.length() <= room ? name : name.substring(0, room) + "…",
        Content.of(value == null ? null : ByteBuffer.wrap(value), room));
  }
}
