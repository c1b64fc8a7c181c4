package io.flotilla.cli;

import io.flotilla.node.launch.LocalCluster;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code flotilla local down}. */
@Command(
    name = "down",
    description = "Stop the local cluster, and keep its data.",
    footer = {"  flotilla local down", "  flotilla local down --dir /tmp/demo"})
@SuppressWarnings("NullAway.Init") // picocli fills in the spec.
final class LocalDown implements Runnable {
  @Spec private CommandSpec spec;
  @Mixin private LocalOptions options = new LocalOptions();

  @Override
  public void run() {
    LocalCluster cluster = options.cluster();
    List<List<Object>> rows = new ArrayList<>();
    for (int id : cluster.nodeIds()) {
      rows.add(List.of(id, cluster.node(id).isRunning() ? "stopped" : "already down"));
    }
    cluster.stop();
    options.output().print(spec.commandLine().getOut(), List.of("node", "status"), rows);
    spec.commandLine()
        .getErr()
        .println(
            rows.isEmpty()
                ? "There is no cluster in " + options.directory() + "; --dir names another place."
                : "The data stays in " + options.directory() + ".");
  }
}
