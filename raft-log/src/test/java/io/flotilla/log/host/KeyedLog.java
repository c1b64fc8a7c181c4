package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.ALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import io.flotilla.log.entry.TestRecords;
import io.flotilla.log.entry.TestRecords.Stored;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.LongStream;

/** Writes keyed records to {@link Hosts#LOG}, and knows what must be left of them. */
final class KeyedLog {
  private final Hosts hosts;
  private final Map<Long, Stored> latest = new HashMap<>();
  private long nextValue;

  KeyedLog(Hosts hosts) {
    this.hosts = hosts;
  }

  /** Writes a new value for each key, in one batch. */
  void put(long... keys) {
    write(LongStream.of(keys).flatMap(key -> LongStream.of(key, nextValue++)).toArray());
  }

  void delete(long... keys) {
    write(LongStream.of(keys).flatMap(key -> LongStream.of(key, TestRecords.DELETED)).toArray());
  }

  private void write(long... keysAndValues) {
    long offset =
        hosts.leader().append(TestRecords.batch(hosts.nowMillis(), keysAndValues), ALL).join();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      latest.put(
          keysAndValues[i], new Stored(offset + i / 2, keysAndValues[i], keysAndValues[i + 1]));
    }
  }

  /** The latest record of each key, in the order of their offsets. */
  List<Stored> latest(boolean withTombstones) {
    return latest.values().stream()
        .filter(it -> withTombstones || it.value() != TestRecords.DELETED)
        .sorted(Comparator.comparingLong(Stored::offset))
        .toList();
  }

  /** Waits until each running replica holds exactly the latest records. */
  void awaitCompacted(boolean withTombstones) {
    await()
        .ignoreExceptionsInstanceOf(CompletionException.class)
        .untilAsserted(
            () -> {
              for (int id : hosts.runningIds()) {
                assertThat(read(id)).as("node " + id).isEqualTo(latest(withTombstones));
              }
            });
  }

  /** Reads as a consumer does, and fails if its position would not reach the end. */
  List<Stored> read(int id) throws IOException {
    ReplicatedLog log = hosts.log(id);
    List<Stored> records = new ArrayList<>();
    long end = log.committedOffset();
    for (long offset = log.startOffset(); offset < end; ) {
      long from = offset;
      Slice slice = log.read(from, 3000, true).join();
      offset = slice.nextOffset();
      assertThat(offset).isGreaterThan(from);
      TestRecords.contents(slice).stream().filter(it -> it.offset() >= from).forEach(records::add);
    }
    return records;
  }

  /** What a consumer that applied some records would hold. */
  static List<Stored> table(List<Stored> records) {
    Map<Long, Stored> table = new HashMap<>();
    records.forEach(it -> table.put(it.key(), it));
    return table.values().stream()
        .filter(it -> it.value() != TestRecords.DELETED)
        .sorted(Comparator.comparingLong(Stored::offset))
        .toList();
  }
}
