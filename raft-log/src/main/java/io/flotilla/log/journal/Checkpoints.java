package io.flotilla.log.journal;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.disk.Sync;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Two copies of the state of every log as of one journal mark. They are overwritten one after the
 * other, so neither a crash nor damage to one of them loses it. One thread at a time uses them.
 */
public final class Checkpoints {
  private final Disk disk;
  private final Path directory;
  private int newest;

  public Checkpoints(Disk disk, Path directory) {
    this.disk = disk;
    this.directory = directory;
  }

  /** Replays the newest whole checkpoint, and returns the mark at which the journal goes on. */
  public OptionalLong replay(Replay replay) throws IOException {
    long first = read(0, change -> {}).orElse(-1);
    long second = read(1, change -> {}).orElse(-1);
    newest = second > first ? 1 : 0;
    if (first < 0 && second < 0) {
      return OptionalLong.empty();
    }
    // A kill may have left it unsynced, and the other one is overwritten next.
    try (DiskFile file = disk.open(path(newest))) {
      Sync.of(file::sync);
    }
    return OptionalLong.of(
        read(newest, replay)
            .orElseThrow(() -> new IOException(path(newest) + " could be read only once")));
  }

  /** Once this returns, the journal before the mark is no longer needed. */
  public void write(List<Change> state, long mark) throws IOException {
    write(1 - newest, state, mark);
    write(1 - newest, state, mark);
  }

  private void write(int slot, List<Change> state, long mark) throws IOException {
    try (DiskFile file = disk.open(path(slot))) {
      // A generation of its own, so that what a failed attempt left behind never passes.
      RecordWriter writer =
          new RecordWriter(file, ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE));
      state.forEach(change -> writer.add(change, 0));
      writer.addEnd(mark, 0);
      writer.write();
      file.truncate(Mark.position(writer.endMark()));
      Sync.of(file::sync);
    }
    Sync.of(() -> disk.syncDirectory(directory));
    newest = slot;
  }

  private OptionalLong read(int slot, Replay replay) throws IOException {
    if (!disk.exists(path(slot))) {
      return OptionalLong.empty();
    }
    try (DiskFile file = disk.open(path(slot))) {
      RecordHeader first = new RecordReader(file, 0).anyHeader();
      return first == null
          ? OptionalLong.empty()
          : new RecordReader(file, first.mark()).readToEnd(replay);
    }
  }

  private Path path(int slot) {
    return directory.resolve("checkpoint-" + slot);
  }
}
