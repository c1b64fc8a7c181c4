package io.flotilla.log.replica;

import io.flotilla.log.HostConfig;
import io.flotilla.log.HostListener;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.store.Homes;
import java.time.InstantSource;
import java.util.concurrent.Executor;

/**
 * What the replicas of one host share.
 *
 * @param readers for reads that may wait for the disk
 * @param repairs scrubs and mends segments, and copies bases
 */
record Context(
    HostConfig config,
    InstantSource clock,
    HostLoop loop,
    Homes homes,
    Peers peers,
    Leaderships leaderships,
    Agenda agenda,
    Elections elections,
    Executor readers,
    Worker repairs,
    Compactor compactor,
    Tally tally,
    HostListener listener) {

  int self() {
    return config.nodeId();
  }
}
