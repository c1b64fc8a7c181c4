package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.launch.NodeProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the README and of the manual, as they are written. */
class ExamplesTest {
  private static final String USUAL_ADDRESS = "localhost:9192";

  private Checkout checkout;
  private LocalCluster cluster;

  /** {@code local up} keeps the ports that a cluster had, so the examples get free ones. */
  @BeforeEach
  void checkOut(@TempDir Path directory) throws IOException {
    checkout = new Checkout(directory);
    cluster = new LocalCluster(checkout.root.resolve(".flotilla"));
    cluster.configure(3, FreePorts.row(3), Map.of());
  }

  @AfterEach
  void cleanUp() {
    checkout.close();
    cluster.nodes().forEach(NodeProcess::kill);
    cluster.nodes().forEach(NodeProcess::awaitExit);
  }

  @Test
  void theReadmeGoesFromNothingToRecordsInTheShellAndInJava() throws IOException {
    String script =
        blocks("README.md", "sh").stream()
            .filter(block -> block.startsWith("bin/flotilla local up"))
            .findFirst()
            .orElseThrow();
    Run shell = checkout.shell(script).exitsWith(0);
    assertThat(shell.out()).endsWith("\nhello\n");

    String java = blocks("README.md", "java").get(0);
    assertThat(java).contains(USUAL_ADDRESS);
    Files.writeString(
        checkout.root.resolve("Example.java"),
        """
        import io.flotilla.client.*;
        import java.time.Duration;
        class Example { public static void main(String[] args) { %s } }
        """
            .formatted(java.replace(USUAL_ADDRESS, cluster.grpcAddress(1))));
    checkout.environment.put("CLASSPATH", System.getProperty("java.class.path"));
    Run example =
        checkout.shell("\"$JAVA_HOME/bin/java\" -XX:TieredStopAtLevel=1 Example.java").exitsWith(0);
    assertThat(example.out()).isEqualTo("hello\nhello from Java\n");
  }

  @Test
  @Tag("compatibility")
  void everyCommandOfTheManualSucceedsAndPrintsTheTablesThatItShows() throws IOException {
    StringBuilder printed = new StringBuilder();
    for (String script : blocks("docs/cli.md", "sh")) {
      printed.append(checkout.shell(script).exitsWith(0).out());
    }

    assertThat(printed).contains("ada:tea\n", "eve:{\"item\":\"jam\"}\n", "\n991\n992\n993\n");
    assertThat(blocks("docs/cli.md", "text"))
        .isNotEmpty()
        .allSatisfy(
            table ->
                assertThat(printed)
                    .containsIgnoringWhitespaces(table.lines().findFirst().orElseThrow()));
    assertThat(cluster.nodes()).noneMatch(NodeProcess::isRunning);
  }

  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
        .matcher(Files.readString(Path.of("..", page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
