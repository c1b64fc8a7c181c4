package io.flotilla.client.consume;

import static java.util.stream.Collectors.toMap;

import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.link.Messages;
import io.flotilla.v1.CommonProto.PartitionRef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The partitions that a consumer reads, in the order of their turns. */
final class Cursors {
  /** Past this, a partition that is paused drops what it has fetched ahead. */
  private static final int MAX_PAUSED_BYTES = 32 << 20;

  private final Map<TopicPartition, Cursor> cursors = new LinkedHashMap<>();

  Collection<Cursor> all() {
    return cursors.values();
  }

  Set<TopicPartition> partitions() {
    return Collections.unmodifiableSet(new TreeSet<>(cursors.keySet()));
  }

  Cursor get(TopicPartition partition) {
    Cursor cursor = cursors.get(partition);
    if (cursor == null) {
      throw new IllegalStateException(partition + " is not assigned to this consumer.");
    }
    return cursor;
  }

  PartitionRef refOf(TopicPartition partition) {
    Cursor cursor = cursors.get(partition);
    return cursor == null ? Messages.refOf(partition) : cursor.ref();
  }

  /** Says whether the partition is new. */
  boolean add(TopicPartition partition, String topicId) {
    return cursors.putIfAbsent(partition, new Cursor(partition, topicId)) == null;
  }

  void remove(Collection<TopicPartition> partitions) {
    partitions.forEach(cursors::remove);
  }

  void pause(Collection<TopicPartition> partitions, boolean paused) {
    List<Cursor> wanted = partitions.stream().map(this::get).toList();
    boolean crowded =
        paused && all().stream().mapToLong(Cursor::bufferedBytes).sum() > MAX_PAUSED_BYTES;
    for (Cursor cursor : wanted) {
      cursor.paused = paused;
      if (crowded && cursor.bufferedBytes() > 0) {
        cursor.moveTo(cursor.position());
      }
    }
  }

  /** Those that are known, of the given partitions. */
  Map<TopicPartition, Long> positions(Collection<TopicPartition> partitions) {
    return partitions.stream()
        .map(this::get)
        .filter(it -> it.position() != Cursor.UNKNOWN)
        .collect(toMap(it -> it.partition, Cursor::position));
  }

  /** If it throws, no position has passed a record, so none can be committed unseen. */
  List<StoredRecord> drain(int maxRecords) {
    List<StoredRecord> records = new ArrayList<>();
    try {
      drainTo(records, maxRecords);
      return records;
    } catch (RuntimeException | Error fault) {
      for (int i = records.size() - 1; i >= 0; i--) {
        get(records.get(i).partition()).moveTo(records.get(i).offset());
      }
      throw fault;
    }
  }

  private void drainTo(List<StoredRecord> records, int maxRecords) {
    for (Cursor cursor : all()) {
      if (!cursor.paused) {
        cursor.drainTo(records, maxRecords);
      }
      if (records.size() == maxRecords) {
        // It has had its turn.
        cursors.remove(cursor.partition);
        cursors.put(cursor.partition, cursor);
        break;
      }
    }
  }
}
