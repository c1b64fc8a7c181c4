package io.flotilla.chaos.client;

/**
 * What the ending of a workload may ask of a cluster. One that the run did not start ignores it.
 */
public interface Backstage {
  /** Records what the replicas hold. They must be at rest. */
  void inspectReplicas();

  /** Kills every node, and starts them all again. */
  void restartNodes();
}
