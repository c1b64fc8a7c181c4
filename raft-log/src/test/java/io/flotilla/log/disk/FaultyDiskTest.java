package io.flotilla.log.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test lists all that a power cut can leave behind, as the contents of files by name. */
class FaultyDiskTest {
  private interface Story {
    void tell(FaultyDisk disk, Path folder) throws IOException;
  }

  @TempDir private Path root;

  @Test
  void whatIsSyncedSurvives() throws IOException {
    assertThat(outcomes((disk, folder) -> {})).containsExactly(Map.of("a", "old"));
  }

  @Test
  void anUnsyncedWriteIsLostOrTorn() throws IOException {
    Set<Map<String, String>> outcomes =
        outcomes(
            (disk, folder) -> {
              try (DiskFile file = disk.open(folder.resolve("a"))) {
                file.write(0, US_ASCII.encode("x".repeat(1024)));
              }
            });

    assertThat(outcomes)
        .contains(
            Map.of("a", "old"),
            Map.of("a", "x".repeat(1024)),
            Map.of("a", "x".repeat(512) + "\0".repeat(512)));
  }

  @Test
  void anUnsyncedTruncationOrDeletionMayBeUndone() throws IOException {
    Story truncate =
        (disk, folder) -> {
          try (DiskFile file = disk.open(folder.resolve("a"))) {
            file.truncate(1);
          }
        };

    assertThat(outcomes(truncate)).containsOnly(Map.of("a", "old"), Map.of("a", "o"));
    assertThat(outcomes((disk, folder) -> disk.delete(folder.resolve("a"))))
        .containsOnly(Map.of("a", "old"), Map.of());
  }

  @Test
  void anUnsyncedRenameMayBringBackTheFileThatItReplaced() throws IOException {
    Story replace =
        (disk, folder) -> {
          writeAndSync(disk, folder.resolve("b"), "new");
          disk.move(folder.resolve("b"), folder.resolve("a"));
        };

    assertThat(outcomes(replace))
        .containsOnly(Map.of("a", "old"), Map.of("a", "old", "b", "new"), Map.of("a", "new"));
  }

  @Test
  void aSyncedFileMayGoWithItsUnsyncedDirectory() throws IOException {
    Story nest =
        (disk, folder) -> {
          disk.createDirectories(folder.resolve("inner"));
          writeAndSync(disk, folder.resolve("inner/b"), "new");
          disk.syncDirectory(folder.resolve("inner"));
        };

    assertThat(outcomes(nest)).containsOnly(Map.of("a", "old"), Map.of("a", "old", "b", "new"));
  }

  private Set<Map<String, String>> outcomes(Story story) throws IOException {
    Set<Map<String, String>> outcomes = new HashSet<>();
    Random random = new Random(1);
    for (int cut = 0; cut < 100; cut++) {
      Path folder = Files.createTempDirectory(root, "cut");
      FaultyDisk disk = new FaultyDisk();
      writeAndSync(disk, folder.resolve("a"), "old");
      disk.syncDirectory(folder);
      story.tell(disk, folder);
      disk.losePower(random);
      outcomes.add(contents(folder));
    }
    return outcomes;
  }

  private static void writeAndSync(Disk disk, Path path, String text) throws IOException {
    try (DiskFile file = disk.open(path)) {
      file.write(0, US_ASCII.encode(text));
      file.sync();
    }
  }

  private static Map<String, String> contents(Path folder) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        contents.put(file.getFileName().toString(), Files.readString(file));
      }
    }
    return contents;
  }
}
