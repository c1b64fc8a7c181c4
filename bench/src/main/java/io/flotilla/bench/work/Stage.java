package io.flotilla.bench.work;

import io.flotilla.bench.client.Clients;
import io.flotilla.bench.cluster.Brokers;
import io.flotilla.bench.cluster.Stopwatch;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;

/**
 * What a workload runs on.
 *
 * @param sinceLaunch has run since just before the nodes were first started
 * @param length how long a load is measured for
 * @param folder for the workload's own files
 */
public record Stage(
    Brokers brokers,
    Stopwatch sinceLaunch,
    Admin admin,
    Clients clients,
    int replicas,
    Duration length,
    Path folder) {
  /** How long a load runs before it is measured, so that connections are open and batches full. */
  Duration leadIn() {
    return length.dividedBy(2);
  }
}
