package io.flotilla.log.journal;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.disk.Sync;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The journal's files, each named by its generation. Syncing over written blocks takes half the
 * time of appending and needs no room, so files are filled with zeros ahead of use and then reused.
 * {@link #nextSpare} is for the journal's thread, and the rest for one other thread at a time.
 */
final class JournalFiles {
  private static final Pattern NAME = Pattern.compile("(\\d{10})\\.journal");
  private static final int MIN_SPARES = 2;
  private static final int MAX_SPARES = 16;
  private static final int ZEROS_PER_WRITE = 32 << 10;

  /** A file that is ready to be written, and durable under its name. */
  record Spare(DiskFile file, int generation) {}

  private final Disk disk;
  private final Path directory;
  private final int fileBytes;
  private final NavigableSet<Integer> generations = new TreeSet<>();
  private final Queue<Spare> spares = new ConcurrentLinkedQueue<>();
  private int lastGeneration;

  JournalFiles(Disk disk, Path directory, int fileBytes) throws IOException {
    this.disk = disk;
    this.directory = directory;
    this.fileBytes = fileBytes;
    disk.createDirectories(directory);
    for (Path file : disk.list(directory)) {
      Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
      if (name.matches()) {
        generations.add(Integer.parseInt(name.group(1)));
      }
    }
    lastGeneration = generations.isEmpty() ? 0 : generations.last();
  }

  boolean has(int generation) {
    return generations.contains(generation);
  }

  DiskFile open(int generation) throws IOException {
    return disk.open(path(generation));
  }

  List<Integer> after(int generation) {
    return List.copyOf(generations.tailSet(generation, false));
  }

  boolean hasSpare() {
    return !spares.isEmpty();
  }

  @Nullable Spare nextSpare() {
    return spares.poll();
  }

  /**
   * The first file of a new run, in a generation above any that was used, even if that file is
   * gone. It reuses one that recovery had no need of if it can.
   */
  Spare first(int lastUsed) throws IOException {
    lastGeneration = Math.max(lastGeneration, lastUsed);
    if (generations.higher(lastUsed) != null) {
      recycle(generations.last());
    }
    if (spares.isEmpty()) {
      create();
    }
    return spares.remove();
  }

  void topUp() throws IOException {
    while (spares.size() < MIN_SPARES) {
      create();
    }
  }

  /** Turns the files before a generation into spares. */
  void recycleBefore(int generation) throws IOException {
    for (int old : List.copyOf(generations.headSet(generation))) {
      recycle(old);
    }
  }

  /** A short file is not reused, so that recovery can tell when one has been cut. */
  private void recycle(int old) throws IOException {
    boolean fullSize;
    try (DiskFile file = open(old)) {
      fullSize = file.size() >= fileBytes;
    }
    if (fullSize && spares.size() < MAX_SPARES) {
      reuse(old);
    } else {
      disk.delete(path(old));
      generations.remove(old);
    }
  }

  void close() throws IOException {
    for (Spare spare : spares) {
      spare.file.close();
    }
  }

  private void create() throws IOException {
    Path path = path(++lastGeneration);
    try (DiskFile file = disk.open(path)) {
      ByteBuffer zeros = ByteBuffer.allocate(ZEROS_PER_WRITE);
      for (long position = 0; position < fileBytes; position += ZEROS_PER_WRITE) {
        file.write(position, zeros.clear());
      }
      Sync.of(file::sync);
    } catch (IOException e) {
      disk.delete(path);
      throw e;
    }
    offerLast();
  }

  private void reuse(int old) throws IOException {
    disk.move(path(old), path(++lastGeneration));
    generations.remove(old);
    offerLast();
  }

  private void offerLast() throws IOException {
    generations.add(lastGeneration);
    Sync.of(() -> disk.syncDirectory(directory));
    spares.add(new Spare(disk.open(path(lastGeneration)), lastGeneration));
  }

  Path path(int generation) {
    return directory.resolve(String.format(Locale.ROOT, "%010d.journal", generation));
  }
}
