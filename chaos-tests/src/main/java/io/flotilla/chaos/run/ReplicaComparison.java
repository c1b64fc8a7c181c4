package io.flotilla.chaos.run;

import io.flotilla.chaos.cluster.OwnCluster;
import io.flotilla.chaos.cluster.Probe;
import io.flotilla.chaos.cluster.Replicas;
import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.node.launch.Wait;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Records what each replica holds, for the checker to compare. */
final class ReplicaComparison {
  private ReplicaComparison() {}

  /** Records the surviving records of each replica that can be read just now. */
  static void list(OwnCluster cluster, Load load, Recorder recorder) {
    for (int id : cluster.nodeIds()) {
      for (int key = 0; key < load.partitions(); key++) {
        cluster.node(id).survivors(load.topic(), key).ifPresent(recorder::record);
      }
    }
  }

  /** Followers learn of the last commits late, so it first gives them time to become equal. */
  static void record(OwnCluster cluster, Load load, Recorder recorder) {
    Map<Integer, Replicas> held = new TreeMap<>();
    Wait.until(
        () -> {
          held.clear();
          for (int id : cluster.nodeIds()) {
            cluster
                .node(id)
                .replicas(load.topic(), load.partitions())
                .ifPresent(replicas -> held.put(id, replicas));
          }
          return cluster.hasDeadNode()
              || (held.size() == cluster.nodeIds().size() && Set.copyOf(held.values()).size() == 1);
        },
        Probe.PATIENCE);
    held.forEach(
        (id, replicas) -> {
          for (int key = 0; key < load.partitions(); key++) {
            recorder.record(new Event.ReplicaLog(id, key, replicas.partitions().get(key)));
          }
        });
    if (held.size() < cluster.nodeIds().size()) {
      recorder.record(
          new Event.Breach("Only nodes " + held.keySet() + " could read all of their replicas."));
    } else if (held.values().stream().map(Replicas::metadata).distinct().count() > 1) {
      recorder.record(new Event.Breach("The replicas of the metadata hold different logs."));
    }
  }
}
