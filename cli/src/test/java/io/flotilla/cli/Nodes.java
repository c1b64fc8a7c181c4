package io.flotilla.cli;

import io.flotilla.cli.local.ScratchCluster;
import io.flotilla.client.FlotillaClient;
import io.flotilla.node.Node;
import io.flotilla.node.launch.LocalCluster;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Three nodes in this JVM, and the command line pointed at them. */
final class Nodes implements AutoCloseable {
  private final ScratchCluster scratch = new ScratchCluster(3);
  private final Map<Integer, Node> running = new HashMap<>();
  private final FlotillaClient client;

  /** Gives every test class the same nodes, so each test needs topics and groups of its own. */
  static final class Shared extends TypeBasedParameterResolver<Nodes> {
    @Override
    public Nodes resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Nodes.class);
    }
  }

  Nodes() {
    Map<String, String> smallFiles = Map.of("FLOTILLA_JOURNAL_FILE_BYTES", "" + (4 << 20));
    for (int id : scratch.cluster().nodeIds()) {
      running.put(id, Node.start(scratch.cluster().settings(id, smallFiles)));
    }
    running.values().forEach(node -> node.serving().orTimeout(1, TimeUnit.MINUTES).join());
    client = FlotillaClient.connect(layout().grpcAddress(3));
  }

  /** Always through the last node, which therefore knows of each change that a test has made. */
  InProcess command() {
    return new InProcess(layout().grpcAddress(3));
  }

  InProcess run(String arguments, Object... more) {
    return command().run(arguments, more);
  }

  InProcess start(String arguments, Object... more) {
    return command().start(arguments, more);
  }

  /** Writes a record for each word. */
  void produce(String arguments, String words) {
    command().reading(words.replace(' ', '\n')).run("produce " + arguments);
  }

  FlotillaClient client() {
    return client;
  }

  LocalCluster layout() {
    return scratch.cluster();
  }

  void halt(int id) {
    running.remove(id).halt();
  }

  @Override
  public void close() {
    client.close();
    running.values().forEach(Node::halt);
    scratch.close();
  }
}
