package io.flotilla.node.console.report;

import io.flotilla.node.partition.StoredRecord;
import java.util.List;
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

  static RecordRow of(StoredRecord record, int maxBytes) {
    List<StoredRecord.Header> shown = record.headers(MAX_HEADERS);
    return new RecordRow(
        record.offset(),
        record.timestamp() < 0 ? null : record.timestamp(),
        Content.of(record.key(), maxBytes / 4),
        Content.of(record.value(), maxBytes / 2),
        shown.stream().map(it -> rowOf(it, maxBytes / 8 / shown.size())).toList(),
        record.headerCount());
  }

  private static HeaderRow rowOf(StoredRecord.Header header, int room) {
    String name = header.name();
    return new HeaderRow(
        name.length() <= room ? name : name.substring(0, room) + "…",
        Content.of(header.value(), room));
  }
}
