package io.flotilla.chaos.fault;

import io.flotilla.chaos.cluster.Cluster;
import io.flotilla.chaos.cluster.OwnCluster;
import io.flotilla.chaos.cluster.Probe;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** One use of a fault: the nodes that it hits, and the seeded chance that decides its details. */
public final class Strike {
  private final Stage stage;
  private final Random random;
  private final List<Integer> victims;
  private final Runnable guest;

  /** Aims at whoever has the role now. The guest is the fault that strikes during this one. */
  public Strike(Stage stage, Target target, long seed, Runnable guest) {
    this.stage = stage;
    this.random = new Random(seed);
    this.victims = target.pick(stage, random);
    this.guest = guest;
  }

  public List<Integer> victims() {
    return victims;
  }

  List<Integer> bystanders() {
    return cluster().nodeIds().stream().filter(id -> !victims.contains(id)).toList();
  }

  /** Every node: the victims, and then the others in a random order. */
  List<Integer> victimsFirst() {
    List<Integer> nodes = new ArrayList<>(bystanders());
    Collections.shuffle(nodes, random);
    nodes.addAll(0, victims);
    return nodes;
  }

  Stage stage() {
    return stage;
  }

  Cluster cluster() {
    return stage.cluster();
  }

  /** Only for a fault that needs {@link Ability#TAMPER}. */
  OwnCluster own() {
    return (OwnCluster) cluster();
  }

  Random random() {
    return random;
  }

  /** A random time between two multiples of the cluster's failure timeout. */
  Duration timeouts(double least, double most) {
    double factor = least + (most - least) * random.nextDouble();
    return Duration.ofMillis(Math.round(factor * cluster().failureTimeout().toMillis()));
  }

  /** Lets the fault last for such a time. */
  void last(double least, double most) {
    Wait.sleep(timeouts(least, most));
  }

  /** Lets the fault last, and longer if its effect is late. Then the guest strikes, if any. */
  Effect hold(double least, double most, Supplier<Effect> look) {
    last(least, most);
    Effect effect = look.get();
    if (!effect.seen()) {
      Wait.until(() -> look.get().seen(), Probe.PATIENCE.plus(cluster().failureTimeout()));
      effect = look.get();
    }
    guest.run();
    return effect;
  }
}
