package io.flotilla.cli.local;

import io.flotilla.cli.console.Action;
import io.flotilla.cli.console.Output;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.node.launch.LocalCluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code flotilla local down}. */
@Command(
    name = "down",
    description = "Stop the local cluster, and keep its data.",
    footer = {"  flotilla local down", "  flotilla local down --dir /tmp/demo"})
final class LocalDown implements Action {
  @Mixin private LocalOptions options = new LocalOptions();
  @Mixin private Output output = new Output();

  @Override
  public void run(Terminal terminal) {
    LocalCluster cluster = options.cluster();
    Table<Integer> table =
        Table.of(cluster.nodeIds())
            .column("node", id -> id)
            .column("status", id -> cluster.node(id).isRunning() ? "stopped" : "already down");
    cluster.stop();
    output.print(terminal, table);
    terminal.note(
        cluster.nodeIds().isEmpty()
            ? "There is no cluster in " + options.directory() + "; --dir names another place."
            : "The data stays in " + options.directory() + ".");
  }
}
