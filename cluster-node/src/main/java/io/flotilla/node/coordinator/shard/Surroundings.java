package io.flotilla.node.coordinator.shard;

import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.core.CoreThread;
import java.time.InstantSource;

/** The parts of the node that a coordinator works with. */
public record Surroundings(Cluster cluster, LogHost host, CoreThread thread, InstantSource clock) {}
