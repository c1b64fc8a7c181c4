package io.flotilla.node;

import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.core.CoreThread;
import io.flotilla.node.coordinator.shard.Surroundings;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.core.GroupCoordinator;
import io.flotilla.node.lag.LagAnswers;
import io.flotilla.node.lag.Lags;
import io.flotilla.node.settings.Settings;
import java.time.InstantSource;
import java.util.function.Consumer;

/** The node's group coordinator and its lag figures, with a thread for each. */
final class Coordination implements AutoCloseable {
  private final CoreThread thread;
  private final CoreThread lagThread;
  private final GroupCoordinator groups;
  private final Lags lags;
  private final LagAnswers answers;

  Coordination(
      Settings settings,
      Cluster cluster,
      LogHost host,
      InstantSource clock,
      Consumer<Throwable> onFault) {
    thread = new CoreThread("coordinator", settings.nodeId(), onFault);
    lagThread = new CoreThread("lag", settings.nodeId(), onFault);
    groups = new GroupCoordinator(settings, new Surroundings(cluster, host, thread, clock));
    lags = new Lags(cluster, host, groups, clock, lagThread);
    answers = new LagAnswers(cluster, groups, lagThread);
  }

  void start() {
    groups.start();
  }

  Groups groups() {
    return groups;
  }

  Lags lags() {
    return lags;
  }

  LagAnswers answers() {
    return answers;
  }

  @Override
  public void close() {
    thread.close();
    groups.close();
    lagThread.close();
  }
}
