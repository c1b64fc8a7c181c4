package io.flotilla.cli.local;

import io.flotilla.cli.console.Failure;
import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.launch.NodeProcess;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.ExitCode;

/** Stays with a local cluster: says when a node comes or goes, and stops them all on Ctrl-C. */
final class Foreground {
  private static final long POLL_MILLIS = 250;

  private final LocalOptions options;
  private final LocalCluster cluster;
  private final PrintWriter err;
  private final CountDownLatch ended = new CountDownLatch(1);

  Foreground(LocalOptions options, PrintWriter err) {
    this.options = options;
    this.cluster = options.cluster();
    this.err = err;
  }

  /** Starts the cluster in the given way, and returns once no node runs. */
  void run(Runnable start) {
    Runtime.getRuntime().addShutdownHook(new Thread(this::onExit, "flotilla-stop"));
    try {
      start.run();
      watch();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("Interrupted while the nodes were running.", e);
    } finally {
      ended.countDown();
    }
  }

  private void watch() throws InterruptedException {
    List<NodeProcess> nodes = cluster.nodes();
    List<NodeProcess> before = nodes;
    while (!before.isEmpty() && !ended.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      List<NodeProcess> running = nodes.stream().filter(NodeProcess::isRunning).toList();
      for (NodeProcess node : nodes) {
        if (before.contains(node) && !running.contains(node)) {
          err.printf("%s is down. To start it: %s --detach%n", node, options.command("up"));
        } else if (running.contains(node) && !before.contains(node)) {
          err.printf("%s is back.%n", node);
        }
      }
      before = running;
    }
  }

  private void onExit() {
    if (ended.getCount() == 0) {
      return;
    }
    ended.countDown();
    err.println("Stopping ...");
    // A node that was started a moment ago has not yet written its pid.
    ProcessHandle.current().children().forEach(ProcessHandle::destroy);
    cluster.stop();
    err.printf("Stopped. The data stays in %s.%n", options.directory());
    // Ctrl-C is the usual way to end this command, so it is not a failure.
    Runtime.getRuntime().halt(ExitCode.OK);
  }
}
