package io.flotilla.chaos.cluster;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;

/** A cluster under test. What it is told to do to several nodes, it does to them at once. */
public interface Cluster extends AutoCloseable {
  List<Integer> nodeIds();

  /** The {@code host:port} of a node's Kafka listener. */
  String address(int id);

  /** The value for a client's {@code bootstrap.servers}. */
  default String bootstrap() {
    return nodeIds().stream().map(this::address).collect(joining(","));
  }

  /** The same for Flotilla's client; empty if no gRPC address is known. */
  String grpcBootstrap();

  /** How long a node may be silent before the others give up on it. Faults scale with it. */
  Duration failureTimeout();

  /** How long the cluster may take to serve again, with every replica in sync, after a fault. */
  default Duration recoveryBound() {
    return recoveryBound(failureTimeout());
  }

  static Duration recoveryBound(Duration failureTimeout) {
    return Duration.ofSeconds(30).plus(failureTimeout.multipliedBy(5));
  }

  /** Whether a node's process is known to be gone, so that waiting for it is in vain. */
  default boolean hasDeadNode() {
    return false;
  }

  /** Returns once the processes are gone. */
  void kill(List<Integer> ids);

  /** Does not wait for the nodes to serve. */
  void start(List<Integer> ids);

  void pause(List<Integer> ids);

  void resume(List<Integer> ids);

  /** Cuts the nodes off from every other node, until the healing. */
  void isolate(List<Integer> ids);

  /** Undoes every fault that is left, and starts the nodes that are down. */
  void heal();

  /**
   * Leaves nothing of the run behind but the nodes' logs. It works on an interrupted thread too.
   */
  @Override
  void close();
}
