package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.launch.FreePorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The archive of classes, for a user who cannot write to the installation. */
@Tag("compatibility")
class WarmUpIT {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  @TempDir private Path directory;

  @Test
  void twoAtOnceLeaveOneArchiveThatNodesStartFromUntilAJarChanges() throws IOException {
    // Java 17 archives no class of a jar whose path has a space.
    try (Installation installed = new Installation(directory, "flotilla")) {
      for (Run run : List.of(installed.flotilla("warm-up"), installed.flotilla("warm-up"))) {
        run.exitsWith(0, PATIENCE);
      }
      assertThat(installed.root.resolve("cache/flotilla").toFile().list()).hasSize(1);
      assertThat(originOfTheNodesClass(installed)).contains("shared objects file");

      installed.shell("touch ../flotilla/lib/cli-*.jar").exitsWith(0);
      assertThat(originOfTheNodesClass(installed)).contains("cluster-node");
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "JAVA_25_HOME", matches = ".+")
  void java25StartsFromItsOwnKindOfArchive() throws IOException {
    try (Installation installed = new Installation(directory)) {
      installed.environment.put("JAVA_HOME", System.getenv("JAVA_25_HOME"));
      installed.flotilla("warm-up").exitsWith(0, PATIENCE);

      assertThat(originOfTheNodesClass(installed)).contains("shared objects file");
    }
  }

  /** Runs a node and a command, neither of which may have anything to warn of. */
  private static String originOfTheNodesClass(Installation installed) throws IOException {
    installed.environment.put("FLOTILLA_JAVA_OPTS", "-Xlog:class+load:file=loaded");
    int port = FreePorts.row(1);
    Run node = installed.startSample(port);
    Run list = installed.flotilla("topic", "list", "-o", "json", "-b", "localhost:" + (port + 100));
    assertThat(list.exitsWith(0).err()).startsWith("There are no topics").hasLineCount(1);
    node.terminate();

    assertThat(node.out()).isEmpty();
    assertThat(node.err().lines()).allMatch(line -> line.contains(" INFO "));
    return Files.readAllLines(installed.root.resolve("loaded")).stream()
        .filter(line -> line.contains(" io.flotilla.node.Node "))
        .findFirst()
        .orElseThrow();
  }
}
