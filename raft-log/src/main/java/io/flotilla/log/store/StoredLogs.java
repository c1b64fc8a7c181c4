package io.flotilla.log.store;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.HostConfig;
import io.flotilla.log.LogId;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.journal.Change;
import io.flotilla.log.journal.Health;
import io.flotilla.log.producer.ProducerRoom;
import io.flotilla.log.producer.Producers;
import io.flotilla.log.segment.SegmentLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The logs of a directory, and the one place where a change reaches them. */
final class StoredLogs {
  private final HostConfig config;
  private final Disk disk;
  private final InstantSource clock;
  private final Memory memory;
  private final Path directory;
  private final Map<LogId, StoredLog> logs = new LinkedHashMap<>();
  private int partitionCount;

  StoredLogs(HostConfig config, Disk disk, InstantSource clock, Memory memory, Path directory) {
    this.config = config;
    this.disk = disk;
    this.clock = clock;
    this.memory = memory;
    this.directory = directory;
  }

  Collection<StoredLog> all() {
    return logs.values();
  }

  StoredLog get(LogId id) {
    return requireNonNull(logs.get(id), "a change names a log that does not exist");
  }

  /** How many logs there are besides the vital ones. */
  int partitionCount() {
    return partitionCount;
  }

  /** The memory that all uncommitted entries of the node take. */
  long tailBytes() {
    return memory.tailBytes;
  }

  /** The change that creates a log. */
  Change.Snapshot creation(LogId id, List<Integer> members, Health health) {
    Producers none = new Producers(config.producerExpiry(), new ProducerRoom());
    return new StoredLog(id, members, health, newSegments(id), none, clock).snapshot();
  }

  /** The caller of a deletion sees to the log's segments. */
  void apply(Change change, long mark) throws IOException {
    LogId id = change.log();
    if (change instanceof Change.Snapshot snapshot) {
      Producers producers = new Producers(config.producerExpiry(), memory.producers);
      logs.put(id, StoredLog.restore(snapshot, newSegments(id), producers, clock));
      partitionCount += id.isVital() ? 0 : 1;
      return;
    }
    StoredLog log = get(id);
    long before = log.tail().bytes();
    try {
      if (change instanceof Change.Delete) {
        logs.remove(id);
        partitionCount -= id.isVital() ? 0 : 1;
        log.producers().close();
        log.tail().keepFirst(0);
      } else {
        log.apply(change, mark);
      }
    } finally {
      memory.tailBytes += log.tail().bytes() - before;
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

  /** Gives back the memory and the files of all logs. */
  void close() {
    for (StoredLog log : logs.values()) {
      memory.tailBytes -= log.tail().bytes();
      log.tail().keepFirst(0);
      log.producers().close();
      log.segments().close();
    }
    logs.clear();
  }

  private SegmentLog newSegments(LogId id) {
    return new SegmentLog(disk, directoryOf(id));
  }
}
