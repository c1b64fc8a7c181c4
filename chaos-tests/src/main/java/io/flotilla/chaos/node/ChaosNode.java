package io.flotilla.chaos.node;

import io.flotilla.node.launch.NodeMain;
import io.flotilla.node.launch.NodeProcess;
import java.io.IOException;
import java.nio.file.Path;

/** The main of a node under test. Its one argument is the node's folder. */
public final class ChaosNode {
  /** The system property with an order to carry out before the node opens its directory. */
  public static final String FIRST_ORDER = "chaos.order";

  private ChaosNode() {}

  public static void main(String[] args) throws IOException {
    // A run that is itself killed cannot clean up, so its nodes leave by themselves.
    ProcessHandle.current()
        .parent()
        .ifPresent(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
    NodeProcess self = new NodeProcess(Path.of(args[0]));
    Saboteur saboteur = new Saboteur();
    String firstOrder = System.getProperty(FIRST_ORDER);
    if (firstOrder != null) {
      saboteur.obey(firstOrder, reply -> {});
    }
    OrderDesk.open(self, saboteur);
    NodeMain.run(self, saboteur::start);
  }
}
