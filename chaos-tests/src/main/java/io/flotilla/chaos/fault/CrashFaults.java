package io.flotilla.chaos.fault;

import io.flotilla.chaos.cluster.Ability;
import io.flotilla.chaos.cluster.OwnNode;
import io.flotilla.chaos.cluster.Parallel;
import io.flotilla.chaos.fault.Fault.Mixing;
import io.flotilla.chaos.node.Order;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.List;

/** Crashes that are timed from inside a node: power cuts, and crashes during recovery. */
public final class CrashFaults {
  public static final Fault POWER_LOSS =
      new Fault(
          "power-loss",
          "kill, and discard or tear all that was not synced",
          Ability.TAMPER,
          Target.ANY,
          Mixing.GUEST,
          CrashFaults::powerLoss);

  public static final Fault KILL_IN_RECOVERY =
      new Fault(
          "kill-in-recovery",
          "kill -9, and again while the node recovers",
          Ability.TAMPER,
          Target.ANY,
          Mixing.ALONE,
          strike -> inRecovery(strike, () -> strike.cluster().kill(strike.victims())));

  public static final Fault POWER_LOSS_IN_RECOVERY =
      new Fault(
          "power-loss-in-recovery",
          "lose power, and again while the node recovers",
          Ability.TAMPER,
          Target.ANY,
          Mixing.ALONE,
          strike -> inRecovery(strike, () -> cutPower(strike)));

  /** About as many as a recovery makes: two for each log, and a few for the journal. */
  private static final int SYNCS_IN_RECOVERY = 12;

  private CrashFaults() {}

  private static Effect powerLoss(Strike strike) {
    Effect effect = cutPower(strike);
    strike.last(0, 1);
    strike.cluster().start(strike.victims());
    return effect;
  }

  /**
   * No sync completes on any victim before the first one dies, so none can outlive the cut by a
   * write. The moment between also leaves the journals something to tear.
   */
  static Effect cutPower(Strike strike) {
    long seed = strike.random().nextLong();
    Parallel.map(strike.victims(), id -> strike.own().node(id).ask(Order.STALL_SYNCS.with(0)));
    strike.last(0, 0.1);
    List<String> losses =
        Parallel.map(
            strike.victims(),
            id -> {
              OwnNode node = strike.own().node(id);
              node.doom();
              return "node " + id + " " + node.ask(Order.CUT_POWER.with(seed + id));
            });
    boolean gone =
        strike.victims().stream().allMatch(id -> strike.own().node(id).awaitExit().isPresent());
    return new Effect(gone, "At the cut, " + String.join("; ", losses) + ".");
  }

  private static Effect inRecovery(Strike strike, Runnable crash) {
    int syncs = strike.random().nextInt(SYNCS_IN_RECOVERY);
    crash.run();
    List<Boolean> held =
        Parallel.map(
            strike.victims(),
            id -> {
              OwnNode node = strike.own().node(id);
              return holdInRecovery(node, syncs) || holdInRecovery(node, 0);
            });
    crash.run();
    strike.cluster().start(strike.victims());
    return held.contains(false)
        ? new Effect(false, "A node recovered without waiting for any sync.")
        : new Effect(true, "Each node was waiting for a sync of its recovery at the second crash.");
  }

  /** Starts a node anew, and returns false if its recovery needs no more syncs than it is given. */
  private static boolean holdInRecovery(OwnNode node, int syncs) {
    node.kill();
    node.startWith(Order.STALL_SYNCS.with(syncs));
    return Wait.until(
            () -> node.count(Order.COUNT_HINDRANCES) > 0 || node.hasRecovered(),
            Duration.ofSeconds(30))
        && !node.hasRecovered();
  }
}
