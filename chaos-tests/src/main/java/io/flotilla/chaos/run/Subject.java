package io.flotilla.chaos.run;

import io.flotilla.chaos.cluster.Ability;
import io.flotilla.chaos.cluster.ClusterFile;
import io.flotilla.chaos.cluster.OwnCluster;
import io.flotilla.chaos.node.ChaosNode;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/** The cluster that a run tests. */
public sealed interface Subject {
  int size();

  Set<Ability> abilities();

  Duration failureTimeout();

  /** Whether Flotilla's client can reach it. */
  boolean hasGrpc();

  /**
   * Nodes that the run starts.
   *
   * @param main {@link ChaosNode}, or a class whose main ends in that one's
   */
  record Own(int size, Class<?> main) implements Subject {
    public Own(int size) {
      this(size, ChaosNode.class);
    }

    @Override
    public Set<Ability> abilities() {
      return EnumSet.allOf(Ability.class);
    }

    @Override
    public Duration failureTimeout() {
      return OwnCluster.ELECTION_TIMEOUT;
    }

    @Override
    public boolean hasGrpc() {
      return true;
    }
  }

  /** Nodes that run already. */
  record Foreign(ClusterFile file) implements Subject {
    @Override
    public int size() {
      return file.addresses().size();
    }

    @Override
    public Set<Ability> abilities() {
      return file.abilities();
    }

    @Override
    public Duration failureTimeout() {
      return file.failureTimeout();
    }

    @Override
    public boolean hasGrpc() {
      return !file.grpcBootstrap().isEmpty();
    }
  }
}
