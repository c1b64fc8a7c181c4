package io.flotilla.chaos.fault;

import io.flotilla.chaos.cluster.Ability;
import io.flotilla.chaos.cluster.OwnCluster;
import io.flotilla.chaos.cluster.OwnNode;
import io.flotilla.chaos.fault.Fault.Mixing;
import io.flotilla.chaos.node.Order;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.List;

/**
 * Faults that keep a minority away for longer than a workload keeps records or tombstones, so that
 * the leaders can no longer feed it entry by entry.
 */
public final class AbsenceFaults {
  public static final Fault LONG_KILL =
      new Fault(
          "long-kill",
          "kill -9, and start only once the logs have moved on",
          Ability.KILL,
          Target.FEW,
          Mixing.ALONE,
          AbsenceFaults::longKill);
  public static final Fault LONG_ISOLATION =
      new Fault(
          "long-isolation",
          "cut nodes off from all others for as long",
          Ability.ISOLATE,
          Target.FEW,
          Mixing.ALONE,
          AbsenceFaults::longIsolation);
  public static final Fault POWER_LOSS_IN_CATCH_UP =
      new Fault(
          "power-loss-in-catch-up",
          "lose power for as long, and again while catching up",
          Ability.TAMPER,
          Target.FEW,
          Mixing.ALONE,
          AbsenceFaults::powerLossInCatchUp);

  /** A copy syncs each of its files, so this many syncs end at any point of the first few. */
  private static final int SYNCS_IN_CATCH_UP = 40;

  private AbsenceFaults() {}

  private static Effect longKill(Strike strike) {
    strike.cluster().kill(strike.victims());
    Effect effect = stayAway(strike);
    strike.cluster().start(strike.victims());
    return effect;
  }

  private static Effect longIsolation(Strike strike) {
    strike.cluster().isolate(strike.victims());
    return stayAway(strike);
  }

  /** The nodes recover while they are cut off, so the syncs that count are those of catching up. */
  private static Effect powerLossInCatchUp(Strike strike) {
    OwnCluster cluster = strike.own();
    List<OwnNode> nodes = strike.victims().stream().map(cluster::node).toList();
    int syncs = strike.random().nextInt(SYNCS_IN_CATCH_UP);
    CrashFaults.cutPower(strike);
    cluster.isolate(strike.victims());
    cluster.start(strike.victims());
    Effect away = stayAway(strike);
    Wait.until(() -> nodes.stream().allMatch(OwnNode::hasRecovered), cluster.recoveryBound());
    nodes.forEach(node -> node.ask(Order.STALL_SYNCS.with(syncs)));
    cluster.network().heal();
    boolean held =
        Wait.until(
            () -> nodes.stream().allMatch(node -> node.count(Order.COUNT_HINDRANCES) > 0),
            cluster.recoveryBound());
    Effect cut = CrashFaults.cutPower(strike);
    cluster.start(strike.victims());
    return new Effect(
        away.seen() && held && cut.seen(),
        "%s Then they were %sheld after %d syncs. %s"
            .formatted(away.evidence(), held ? "" : "not ", syncs, cut.evidence()));
  }

  private static Effect stayAway(Strike strike) {
    Duration time = strike.timeouts(8, 11);
    Wait.sleep(time);
    boolean served = strike.stage().awaitNewWrites().test(strike.cluster().recoveryBound());
    boolean dropped =
        strike.stage().probe().views(strike.bystanders()).stream()
            .anyMatch(view -> view.hasDropped(strike.victims()));
    return new Effect(
        served && dropped,
        "After %d ms nodes %s were in %s ISR, and %s key took new writes."
            .formatted(
                time.toMillis(),
                strike.victims(),
                dropped ? "no" : "some",
                served ? "every" : "not every"));
  }
}
