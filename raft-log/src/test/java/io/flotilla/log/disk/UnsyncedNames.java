package io.flotilla.log.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The names that were created, moved or deleted in directories that have not been synced since. */
final class UnsyncedNames {
  private record Change(Path directory, DiskWork undo) {}

  private final List<Change> changes = new ArrayList<>();

  /** A directory that loses its name takes all that it holds with it, synced or not. */
  void created(Path path) {
    add(path, () -> deleteTree(path));
  }

  void beforeMove(Path from, Path to) throws IOException {
    DiskWork restoreReplaced = restorer(to);
    add(
        to,
        () -> {
          if (Files.exists(to)) {
            Files.move(to, from);
          }
          restoreReplaced.run();
        });
  }

  void beforeDelete(Path path) throws IOException {
    if (Files.exists(path)) {
      add(path, restorer(path));
    }
  }

  void synced(Path directory) {
    Path synced = directory.toAbsolutePath().normalize();
    changes.removeIf(change -> change.directory.equals(synced));
  }

  /** Undoes the changes from a random one on, and returns how many those were. */
  int lose(Random random) throws IOException {
    int lost = changes.size() - random.nextInt(changes.size() + 1);
    for (int i = 1; i <= lost; i++) {
      Change change = changes.get(changes.size() - i);
      if (Files.exists(change.directory)) {
        change.undo.run();
      }
    }
    changes.clear();
    return lost;
  }

  private void add(Path path, DiskWork undo) {
    changes.add(new Change(path.toAbsolutePath().normalize().getParent(), undo));
  }

  /** What brings a path back as it is now. */
  private static DiskWork restorer(Path path) throws IOException {
    if (!Files.exists(path)) {
      return () -> {};
    }
    if (Files.isDirectory(path)) {
      return () -> Files.createDirectories(path);
    }
    byte[] content = Files.readAllBytes(path);
    return () -> Files.write(path, content);
  }

  private static void deleteTree(Path root) throws IOException {
    if (Files.exists(root)) {
      try (Stream<Path> paths = Files.walk(root)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
