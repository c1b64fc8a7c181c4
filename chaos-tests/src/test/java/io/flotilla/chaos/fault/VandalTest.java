package io.flotilla.chaos.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VandalTest {
  private static final byte[] CONTENT = "twenty bytes of data".getBytes(UTF_8);
  private static final List<String> NAMES =
      List.of(
          "logs/0.log",
          "logs/0.index",
          "journal/1.journal",
          "checkpoint-0",
          "checkpoint-1",
          "identity");

  @TempDir private Path folder;

  @Test
  void everyKindOfFileIsHarmedSoonerOrLaterAndExactlyThoseThatAreNamed() throws IOException {
    List<Vandal.Harm> harms =
        List.of(Vandal::flipBits, Vandal::truncate, (file, random) -> Vandal.delete(file));
    Random random = new Random(1);
    for (Vandal.Harm harm : harms) {
      Set<String> everHarmed = new HashSet<>();
      for (int round = 0; round < 20; round++) {
        for (String name : NAMES) {
          Files.createDirectories(folder.resolve(name).getParent());
          Files.write(folder.resolve(name), CONTENT);
        }
        List<String> named =
            Vandal.harmSomeFiles(folder, harm, random).stream()
                .map(deed -> deed.substring(0, deed.indexOf(' ')))
                .toList();
        assertThat(changed()).isNotEmpty().containsExactlyInAnyOrderElementsOf(named);
        everHarmed.addAll(named);
      }
      assertThat(everHarmed).hasSameElementsAs(NAMES);
    }
  }

  private List<String> changed() throws IOException {
    List<String> changed = new ArrayList<>();
    for (String name : NAMES) {
      Path file = folder.resolve(name);
      if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), CONTENT)) {
        changed.add(name);
      }
    }
    return changed;
  }
}
