package io.flotilla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.cli.console.StopSignal;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.local.ScratchCluster;
import io.flotilla.node.Node;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Runs the common commands against a node in this JVM. The build does that once to learn which
 * classes they load, and archives those, so that a command need not spend its time loading them.
 */
final class Rehearsal {
  private static final List<String> COMMANDS =
      List.of(
          "topic create rehearsal",
          "topic list",
          "topic describe rehearsal -o json",
          "produce rehearsal",
          "consume rehearsal --to-end --group cast -o json",
          "group describe cast",
          "cluster status");

  private Rehearsal() {}

  public static void main(String[] args) {
    int status = 0;
    try (ScratchCluster scratch = new ScratchCluster(1);
        Node node = Node.start(scratch.cluster().settings(1, Map.of()))) {
      node.serving().orTimeout(1, TimeUnit.MINUTES).join();
      for (String command : COMMANDS) {
        Terminal terminal =
            new Terminal(
                new ByteArrayInputStream("hello\n".getBytes(UTF_8)),
                System.out,
                new PrintWriter(System.err, true, UTF_8),
                Map.of(),
                Set.of(),
                new StopSignal());
        status |= Flotilla.run(terminal, (command + " -b " + scratch.bootstrap()).split(" ", -1));
      }
    }
    System.exit(status);
  }
}
