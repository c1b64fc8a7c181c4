package io.flotilla.chaos.run;

import io.flotilla.chaos.client.Backstage;
import io.flotilla.chaos.client.Clients;
import io.flotilla.chaos.client.Progress;
import io.flotilla.chaos.client.Routine;
import io.flotilla.chaos.client.TopicChurn;
import io.flotilla.chaos.client.Topics;
import io.flotilla.chaos.cluster.ChaosException;
import io.flotilla.chaos.cluster.Cluster;
import io.flotilla.chaos.cluster.ForeignCluster;
import io.flotilla.chaos.cluster.OwnCluster;
import io.flotilla.chaos.cluster.Probe;
import io.flotilla.chaos.cluster.View;
import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.fault.Stage;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.chaos.history.Workload;
import io.flotilla.chaos.schedule.Schedule;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Puts a cluster through a plan: load, faults, healing, and the final reads. */
final class Exercise implements Backstage {
  private final Plan plan;
  private final Cluster cluster;
  private final Recorder recorder;
  private final Consumer<String> commentary;
  private final Load load;
  private final TopicChurn churn;
  private boolean hasTopic;
  private int steps;

  Exercise(Plan plan, Cluster cluster, Recorder recorder, Consumer<String> commentary) {
    this.plan = plan;
    this.cluster = cluster;
    this.recorder = recorder;
    this.commentary = commentary;
    load =
        new Load(
            plan.workload(),
            plan.client(),
            cluster.bootstrap(),
            cluster.grpcBootstrap(),
            "chaos-" + UUID.randomUUID(),
            plan.partitions(),
            plan.acks(),
            plan.rate(),
            plan.seed(),
            cluster.failureTimeout().multipliedBy(2));
    churn = new TopicChurn(load, cluster.nodeIds().size());
  }

  /** How many steps of the schedule have been played. */
  int steps() {
    return steps;
  }

  void perform() {
    cluster.heal();
    awaitNodes();
    Routine routine = Routine.of(load, recorder);
    routine.createTopic(cluster.nodeIds().size());
    hasTopic = true;

    try (Clients clients = new Clients(routine)) {
      Recovery recovery = new Recovery(cluster, load, clients.progress());
      Map<Integer, String> problems = recovery.inFull(key -> {});
      if (!problems.isEmpty()) {
        throw new ChaosException("The topic did not serve even before any fault: " + problems);
      }
      if (cluster instanceof OwnCluster) {
        clients.add(churn);
      }
      heal(recovery, strike(recovery, clients.progress()));
    }
    commentary.accept("Reading every partition.");
    routine.finish(cluster.recoveryBound(), this);
  }

  @Override
  public void inspectReplicas() {
    if (cluster instanceof OwnCluster own) {
      ReplicaComparison.record(own, load, recorder);
      listReplicas();
      churn.audit().map(Event.Breach::new).ifPresent(recorder::record);
    }
  }

  @Override
  public void restartNodes() {
    if (cluster instanceof OwnCluster) {
      cluster.kill(cluster.nodeIds());
      cluster.start(cluster.nodeIds());
    }
  }

  /** After each step too, since a later copy from the leader would cover up what went wrong. */
  private void listReplicas() {
    if (plan.workload() == Workload.COMPACTION && cluster instanceof OwnCluster own) {
      ReplicaComparison.list(own, load, recorder);
    }
  }

  /** A cluster that outlives the run gets its nodes back, and is rid of the topic. */
  void tidyUp() {
    if (cluster instanceof ForeignCluster && hasTopic) {
      cluster.heal();
      Topics.delete(load);
    }
  }

  private void awaitNodes() {
    Probe probe = new Probe(cluster, load.topic());
    List<Integer> nodes = cluster.nodeIds();
    Duration patience = cluster instanceof OwnCluster ? cluster.recoveryBound() : Probe.PATIENCE;
    BooleanSupplier complete =
        () ->
            probe.views(nodes).stream().filter(view -> view.nodes().equals(nodes)).count()
                == nodes.size();
    if (Wait.until(() -> complete.getAsBoolean() || cluster.hasDeadNode(), patience)
        && !cluster.hasDeadNode()) {
      return;
    }
    List<Integer> answering = probe.answering(nodes, Probe.PATIENCE);
    for (int id : nodes) {
      if (!answering.contains(id)) {
        throw new ChaosException("Node " + id + " does not answer on " + cluster.address(id) + ".");
      }
    }
    throw new ChaosException(
        "The cluster should have the nodes %s, but they name %s."
            .formatted(nodes, probe.views(nodes).stream().map(View::nodes).distinct().toList()));
  }

  /** Plays the schedule until it is long enough or goes wrong. Returns the keys that stalled. */
  private Map<Integer, String> strike(Recovery recovery, Progress progress) {
    Stage stage = new Stage(cluster, load.topic(), load.partitions(), recovery::awaitNewWrites);
    Nemesis nemesis = new Nemesis(stage, recorder, commentary);
    Schedule schedule = new Schedule(plan.suite(), plan.seed());
    long start = System.nanoTime();
    while (true) {
      boolean seen = nemesis.play(schedule.next());
      Duration time = Duration.ofNanos(System.nanoTime() - start);
      Length sofar = new Length(time, ++steps, nemesis.faults(), progress.acknowledged());
      if (!seen || plan.length().isReachedBy(sofar)) {
        return Map.of();
      }
      Map<Integer, String> stalled = recovery.betweenFaults();
      if (!stalled.isEmpty()) {
        // A node's death is an anomaly by itself, and the keys deserve a chance with it back.
        return cluster.hasDeadNode() ? Map.of() : stalled;
      }
      listReplicas();
    }
  }

  private void heal(Recovery recovery, Map<Integer, String> stalled) {
    cluster.heal();
    recorder.record(new Event.Healed());
    Map<Integer, String> problems =
        stalled.isEmpty()
            ? recovery.inFull(key -> recorder.record(new Event.Serving(key)))
            : stalled;
    // A node's death ends the wait early, so it shows nothing about the keys.
    if (!cluster.hasDeadNode()) {
      problems.forEach((key, problem) -> recorder.record(new Event.NeverServed(key, problem)));
    }
  }
}
