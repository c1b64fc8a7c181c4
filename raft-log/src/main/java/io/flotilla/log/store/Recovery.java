package io.flotilla.log.store;

import io.flotilla.log.LogId;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.journal.Change;
import io.flotilla.log.journal.Checkpoints;
import io.flotilla.log.journal.JournalRecovery;
import io.flotilla.log.journal.Replay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Rebuilds the logs of a directory from its checkpoint and the journal after it. */
final class Recovery implements Replay {
  private final StoredLogs logs;

  /** A log whose files are gone is no damage if the journal goes on to delete it. */
  private final Map<LogId, IOException> damaged = new LinkedHashMap<>();

  private Recovery(StoredLogs logs) {
    this.logs = logs;
  }

  static void run(Disk disk, StoredLogs logs, Checkpoints checkpoints, JournalRecovery journal)
      throws IOException {
    Recovery recovery = new Recovery(logs);
    long mark =
        checkpoints
            .replay(recovery)
            .orElseThrow(() -> new IOException("its checkpoints are missing or damaged"));
    journal.replayFrom(mark, recovery);
    if (!recovery.damaged.isEmpty()) {
      throw recovery.damaged.values().iterator().next();
    }
    Set<Path> orphans = new HashSet<>(disk.list(logs.directory()));
    logs.all().forEach(log -> orphans.remove(logs.directoryOf(log.id())));
    for (Path orphan : orphans) {
      logs.deleteFiles(orphan);
    }
  }

  @Override
  public void accept(Change change) throws IOException {
    LogId id = change.log();
    if (change instanceof Change.Delete) {
      damaged.remove(id);
      logs.get(id).segments().close();
    }
    if (damaged.containsKey(id)) {
      return;
    }
    logs.apply(change, 0);
    if (change instanceof Change.Snapshot) {
      try {
        logs.get(id).segments().recover();
      } catch (IOException e) {
        damaged.put(id, e);
      }
    }
  }
}
