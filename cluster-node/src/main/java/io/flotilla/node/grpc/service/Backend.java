package io.flotilla.node.grpc.service;

import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.grpc.call.Threads;
import io.flotilla.node.lag.Lags;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.traffic.Traffic;
import java.time.InstantSource;

/** The parts of a node that the gRPC front stands on. */
public record Backend(
    Settings settings,
    Cluster cluster,
    Groups groups,
    Lags lags,
    LogHost host,
    InstantSource clock,
    Traffic traffic,
    Threads threads) {}
