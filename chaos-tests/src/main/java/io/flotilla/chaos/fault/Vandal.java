package io.flotilla.chaos.fault;

import io.flotilla.chaos.cluster.ChaosException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Damages the files of a node that is down, and says what it did. */
final class Vandal {
  /** The paths of each kind of file that a node keeps, so that the rare kinds get their share. */
  private static final List<Pattern> KINDS =
      Stream.of("logs/.*\\.log", "logs/.*\\.index", "journal/.*", "checkpoint.*", "identity.*")
          .map(Pattern::compile)
          .toList();

  private static final int MOST_KINDS = 3;
  private static final int MOST_BITS = 8;

  /** Something to do to one file that is not empty. */
  interface Harm {
    String apply(Path file, Random random) throws IOException;
  }

  private Vandal() {}

  /** Harms one or two files each of up to three kinds, often the newest. */
  static List<String> harmSomeFiles(Path directory, Harm harm, Random random) {
    List<Pattern> kinds = new ArrayList<>(KINDS);
    Collections.shuffle(kinds, random);
    List<String> deeds = new ArrayList<>();
    try {
      for (Pattern kind : kinds.subList(0, 1 + random.nextInt(MOST_KINDS))) {
        // What depends on the files must not disturb the choices that follow.
        Random chance = new Random(random.nextLong());
        List<Path> files = newestFirst(directory, kind);
        if (chance.nextBoolean()) {
          Collections.shuffle(files, chance);
        }
        // Two files of a kind may be both copies of what a node keeps twice.
        for (Path file : files.subList(0, Math.min(files.size(), chance.nextInt(4) == 0 ? 2 : 1))) {
          deeds.add(directory.relativize(file) + " " + harm.apply(file, chance));
        }
      }
    } catch (IOException e) {
      throw cannotDamage(directory, e);
    }
    return deeds;
  }

  /** Harms every file of the journal, so that the one in use is among them. */
  static List<String> harmJournal(Path directory, Random random) {
    List<Harm> harms = List.of(Vandal::flipBits, Vandal::truncate, (file, unused) -> delete(file));
    Harm harm = harms.get(random.nextInt(harms.size()));
    Pattern names = Pattern.compile(random.nextBoolean() ? "journal/.*" : "journal/.*\\.journal");
    Random chance = new Random(random.nextLong());
    try {
      List<Path> files = newestFirst(directory, names);
      List<String> deeds = new ArrayList<>();
      for (Path file : files) {
        deeds.add(directory.relativize(file) + " " + harm.apply(file, chance));
      }
      return deeds.stream()
          .limit(1)
          .map(deed -> deed + ", and " + (files.size() - 1) + " more likewise")
          .toList();
    } catch (IOException e) {
      throw cannotDamage(directory, e);
    }
  }

  static String flipBits(Path file, Random random) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int count = 1 + random.nextInt(MOST_BITS);
    // A journal file may be mostly zeros that wait for records, and that nothing ever reads.
    int used = bytes.length;
    while (used > 1 && bytes[used - 1] == 0) {
      used--;
    }
    int[] bits = random.ints(0, used * Byte.SIZE).distinct().limit(count).toArray();
    for (int bit : bits) {
      bytes[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
    }
    replace(file, bytes);
    return "had " + bits.length + " bits flipped";
  }

  static String truncate(Path file, Random random) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = random.nextInt(bytes.length);
    replace(file, Arrays.copyOf(bytes, length));
    return "was cut from " + bytes.length + " to " + length + " bytes";
  }

  static String delete(Path file) throws IOException {
    Files.delete(file);
    return "was deleted";
  }

  /** Moves a directory away, and leaves a file in its place so that no new one can be made. */
  static Path hide(Path directory) {
    try {
      Path hidden = Files.move(directory, directory.resolveSibling("hidden"));
      Files.createFile(directory);
      return hidden;
    } catch (IOException e) {
      throw cannotDamage(directory, e);
    }
  }

  static void bringBack(Path hidden, Path directory) {
    try {
      Files.delete(directory);
      Files.move(hidden, directory);
    } catch (IOException e) {
      throw new ChaosException("Cannot bring " + directory + " back (" + e + ").", e);
    }
  }

  private static ChaosException cannotDamage(Path directory, IOException cause) {
    return new ChaosException("Cannot damage " + directory + " (" + cause + ").", cause);
  }

  /** Writing in place would also change bytes that {@code sendfile} has left in a socket. */
  private static void replace(Path file, byte[] bytes) throws IOException {
    Files.delete(file);
    Files.write(file, bytes);
  }

  private static List<Path> newestFirst(Path directory, Pattern kind) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths
          .filter(path -> kind.matcher(directory.relativize(path).toString()).matches())
          .map(Path::toFile)
          .filter(file -> file.isFile() && file.length() > 0)
          .sorted(Comparator.comparingLong(File::lastModified).reversed())
          .map(File::toPath)
          .collect(Collectors.toCollection(ArrayList::new));
    }
  }
}
