package io.flotilla.log.store;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.HostConfig;
import io.flotilla.log.LogId;
import io.flotilla.log.LogPolicy;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.journal.Change;
import io.flotilla.log.journal.Health;
import io.flotilla.log.producer.ProducerRoom;
import io.flotilla.log.producer.Producers;
import io.flotilla.log.segment.SegmentLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The logs of a directory, and the one place where a change reaches them. */
final class StoredLogs {
  private final HostConfig config;
  private final Disk disk;

  private final Path directory;
  private final Map<LogId, StoredLog> logs = new LinkedHashMap<>();
  private final ProducerRoom producerRoom = new ProducerRoom();
  private long tailBytes;

  StoredLogs(HostConfig config, Disk disk, Path directory) {
    this.config = config;
    this.disk = disk;

    this.directory = directory;
  }

  Collection<StoredLog> all() {
    return logs.values();
  }

  StoredLog get(LogId id) {
    return requireNonNull(logs.get(id), "a change names a log that does not exist");
  }

  /** The memory that all uncommitted entries take. */
  long tailBytes() {
    return tailBytes;
  }

  /** The change that creates a log. */
  Change.Snapshot creation(LogId id, List<Integer> members, Health health) {
    Producers none = new Producers(config.producerExpiry(), new ProducerRoom());
    return new StoredLog(id, members, health, newSegments(id), none).snapshot();
  }

  /** The caller of a deletion sees to the log's segments. */
  void apply(Change change, long mark) throws IOException {
    LogId id = change.log();
    if (change instanceof Change.Snapshot snapshot) {
      Producers producers = new Producers(config.producerExpiry(), producerRoom);
      logs.put(id, StoredLog.restore(snapshot, newSegments(id), producers));
      return;
    }
    StoredLog log = get(id);
    long before = log.tail().bytes();
    try {
      if (change instanceof Change.Delete) {
        logs.remove(id);
        log.producers().close();
        log.tail().keepFirst(0);
      } else {
        log.apply(change, mark);
      }
    } finally {
      tailBytes += log.tail().bytes() - before;
    }
  }

  /** The folder that holds one folder for each log. */
  Path directory() {
    return directory;
  }

  Path directoryOf(LogId id) {
    return directory.resolve(id.toString());
  }

  /** Deletes a log's folder. For any thread. */
  void deleteFiles(Path logDirectory) throws IOException {
    if (disk.exists(logDirectory)) {
      for (Path file : disk.list(logDirectory)) {
        disk.delete(file);
      }
      disk.delete(logDirectory);
    }
  }

  void close() {
    for (StoredLog log : logs.values()) {
      log.tail().keepFirst(0);
      log.segments().close();
    }
  }

  private SegmentLog newSegments(LogId id) {
    return new SegmentLog(disk, directoryOf(id), LogPolicy.MAX_SEGMENT_BYTES);
  }
}
