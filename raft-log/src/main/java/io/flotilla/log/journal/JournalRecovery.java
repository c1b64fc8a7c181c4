package io.flotilla.log.journal;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Reads back what the journal holds after a checkpoint, and then starts its next run.
 *
 * <p>A bad record is either a write that a crash tore, or one that was synced and then damaged. It
 * is damage if a later record or the {@link Witness} says that it was synced. Otherwise it stays in
 * doubt (Alagappan et al., "Protocol-Aware Recovery for Consensus-Based Storage", FAST 2018).
 */
public final class JournalRecovery {
  private final Disk disk;
  private final Path directory;
  private final JournalFiles files;
  private final int fileBytes;
  private final Witness.Testimony witness;
  private long syncedMark;
  private long reachedMark;

  public JournalRecovery(Disk disk, Path directory, int fileBytes) throws IOException {
    this.disk = disk;
    this.directory = directory;
    this.files = new JournalFiles(disk, directory, fileBytes);
    this.fileBytes = fileBytes;
    this.witness = Witness.read(disk, directory);
    this.syncedMark = witness.syncedMark();
  }

  /** Replays up to the first bad header, which is normally where the last run ended. */
  public Losses replayFrom(long checkpointMark, Replay replay) throws IOException {
    GapFilter filter = new GapFilter(replay);
    Optional<String> ofAnyLog = replayToEnd(checkpointMark, filter);
    List<Losses.Gap> gaps = new ArrayList<>();
    for (var found : filter.gaps().entrySet()) {
      GapFilter.Gap gap = found.getValue();
      Optional<String> damage = damageIfSynced(gap.first().mark());
      if (gap.isCreation()) {
        ofAnyLog = ofAnyLog.or(() -> damage);
      } else {
        gaps.add(new Losses.Gap(found.getKey(), gap.last(), damage));
      }
    }
    return new Losses(ofAnyLog, gaps);
  }

  /** Returns the damage that ended the replay, if any did. */
  private Optional<String> replayToEnd(long fromMark, GapFilter filter) throws IOException {
    for (reachedMark = fromMark; files.has(Mark.generation(reachedMark)); ) {
      try (DiskFile file = files.open(Mark.generation(reachedMark))) {
        RecordReader reader = new RecordReader(file, reachedMark);
        OptionalLong next = replayFile(reader, filter);
        syncedMark = Math.max(syncedMark, reader.syncedMark());
        reachedMark = next.orElse(reader.mark());
        if (next.isEmpty()) {
          hearWitnesses(reader);
          boolean cutShort = reader.isAtEndOfFile() && file.size() < witness.fileBytes();
          return cutShort || reader.isAtDamagedHeader() || reader.metReadError()
              ? Optional.of(damageAt(reachedMark))
              : damageIfSynced(reachedMark);
        }
      }
    }
    return Optional.of(files.path(Mark.generation(reachedMark)) + " is missing");
  }

  private static OptionalLong replayFile(RecordReader reader, GapFilter filter) throws IOException {
    while (true) {
      OptionalLong next = reader.readToEnd(filter);
      RecordHeader withBadPayload = next.isPresent() ? null : reader.header();
      if (withBadPayload == null) {
        return next;
      }
      filter.acceptHeader(withBadPayload);
      reader.skip(withBadPayload);
    }
  }

  /** Looks for intact headers after the bad one, in its file and in later ones. */
  private void hearWitnesses(RecordReader stopped) throws IOException {
    stopped.scanRest();
    syncedMark = Math.max(syncedMark, stopped.syncedMark());
    for (int generation : files.after(Mark.generation(reachedMark))) {
      try (DiskFile file = files.open(generation)) {
        RecordReader reader = new RecordReader(file, Mark.of(generation, 0));
        if (reader.header() != null) {
          reader.scanRest();
          syncedMark = Math.max(syncedMark, reader.syncedMark());
        }
      }
    }
  }

  private Optional<String> damageIfSynced(long badMark) {
    return badMark < syncedMark ? Optional.of(damageAt(badMark)) : Optional.empty();
  }

  private String damageAt(long mark) {
    return files.path(Mark.generation(mark)) + " is damaged at position " + Mark.position(mark);
  }

  /**
   * Opens the journal in a new generation. Take a checkpoint before {@link Journal#start}: only
   * that leads a later recovery there.
   */
  public Journal resume(Executor owner, Consumer<Throwable> onFailure) throws IOException {
    JournalFiles.Spare first = files.first(Mark.generation(Math.max(reachedMark, syncedMark)));
    return new Journal(
        files, first, Witness.open(disk, directory, fileBytes), fileBytes, owner, onFailure);
  }
}
