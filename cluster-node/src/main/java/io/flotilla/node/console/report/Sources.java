package io.flotilla.node.console.report;

import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.core.CoreThread;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.lag.Lags;
import io.flotilla.node.traffic.Traffic;
import java.time.InstantSource;

/**
 * The parts of a node that the console reads, and the console's own threads.
 *
 * @param worker builds the reports and their JSON, and never waits
 * @param reader reads and decompresses records
 * @param disks waits for the sizes of directories, which must not wait behind records
 */
public record Sources(
    Cluster cluster,
    Groups groups,
    Lags lags,
    Traffic traffic,
    LogHost host,
    InstantSource clock,
    CoreThread worker,
    CoreThread reader,
    CoreThread disks) {}
