package io.flotilla.log.replica;

import io.flotilla.log.HostConfig;
import io.flotilla.log.HostListener;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.store.Storage;
import java.util.concurrent.Executor;

/**
 * What the replicas of one host share.
 *
 * @param readers for reads that may wait for the disk
 */
record Context(
    HostConfig config,
    HostLoop loop,
    Storage storage,
    Peers peers,
    Leaderships leaderships,
    Agenda agenda,
    Elections elections,
    Executor readers,
    Repairs repairs,
    HostListener listener) {
  int self() {
    return config.nodeId();
  }

  /** A node whose journal is stuck can commit nothing, so it leaves the leading to others. */
  boolean isStalled() {
    return storage.isStalled(config.electionTimeout().multipliedBy(2));
  }
}
