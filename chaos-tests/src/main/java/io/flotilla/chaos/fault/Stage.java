package io.flotilla.chaos.fault;

import io.flotilla.chaos.cluster.Cluster;
import io.flotilla.chaos.cluster.Probe;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * Where faults strike: a cluster under load on one topic, whose partitions are on every node.
 *
 * @param awaitNewWrites waits up to a time for each partition to commit a write that is sent from
 *     now on, and says whether all did
 */
public record Stage(
    Cluster cluster, String topic, int partitions, Predicate<Duration> awaitNewWrites) {
  public Probe probe() {
    return new Probe(cluster, topic);
  }
}
