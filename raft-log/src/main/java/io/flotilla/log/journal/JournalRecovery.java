package io.flotilla.log.journal;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Reads back what the journal holds after a checkpoint, and then starts its next run. */
public final class JournalRecovery {
  private final JournalFiles files;
  private final int fileBytes;
  private int lastReplayed;

  public JournalRecovery(Disk disk, Path directory, int fileBytes) throws IOException {
    this.files = new JournalFiles(disk, directory, fileBytes);
    this.fileBytes = fileBytes;
  }

  /**
   * Replays up to the first bad record, where the last run ended or a crash tore a write.
   *
   * @throws IOException if a later record shows that the bad one had been synced, since cutting the
   *     journal there would drop what may have been acknowledged
   */
  public void replayFrom(long checkpointMark, Replay replay) throws IOException {
    OptionalLong next = OptionalLong.of(checkpointMark);
    while (next.isPresent()) {
      lastReplayed = Mark.generation(next.getAsLong());
      try (DiskFile file = files.open(lastReplayed)) {
        RecordReader reader = new RecordReader(file, next.getAsLong());
        next = reader.readToEnd(replay);
        long end = reader.mark();
        if (next.isEmpty() && (reader.hasWitnessOfSyncPast(end) || laterFileWitnesses(end))) {
          throw new IOException(
              files.path(lastReplayed) + " is damaged at position " + Mark.position(end));
        }
      }
    }
  }

  private boolean laterFileWitnesses(long doubted) throws IOException {
    for (int generation : files.after(lastReplayed)) {
      try (DiskFile file = files.open(generation)) {
        RecordReader reader = new RecordReader(file, Mark.of(generation, 0));
        RecordHeader first = reader.headerAt(0);
        if (first != null
            && first.mark() == reader.mark()
            && reader.hasWitnessOfSyncPast(doubted)) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Opens the journal in a new generation. Take a checkpoint before appending: only that leads a
   * later recovery there.
   */
  public Journal resume(Executor owner, Consumer<Throwable> onFailure) throws IOException {
    return new Journal(files, files.first(lastReplayed), fileBytes, owner, onFailure);
  }
}
