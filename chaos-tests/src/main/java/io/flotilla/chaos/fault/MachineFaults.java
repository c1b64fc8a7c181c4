package io.flotilla.chaos.fault;

import io.flotilla.chaos.cluster.Ability;
import io.flotilla.chaos.cluster.OwnNode;
import io.flotilla.chaos.cluster.Probe;
import io.flotilla.chaos.fault.Fault.Mixing;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.node.Order;
import io.flotilla.log.disk.FaultyDisk;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Faults of the disk and the clock under a running node. */
public final class MachineFaults {
  public static final Fault FULL_DISK =
      onMachine("full-disk", "let no file grow", MachineFaults::fullDisk);

  public static final Fault SLOW_SYNC =
      onMachine(
          "slow-sync",
          "make each sync take up to half the failure timeout",
          strike -> holdSyncs(strike, strike.timeouts(0.05, 0.5), 1.5));

  public static final Fault HUNG_SYNC =
      onMachine(
          "hung-sync",
          "let no sync return until leaders have to step down",
          strike -> holdSyncs(strike, Duration.ofHours(1), 2.5));

  public static final Fault FAILED_SYNC =
      new Fault(
          "failed-sync",
          "fail a sync, which must stop the node, then start",
          Ability.TAMPER,
          Target.ANY,
          Mixing.ALONE,
          MachineFaults::failedSync);

  public static final Fault CLOCK_JUMP =
      onMachine(
          Event.FaultStart.CLOCK_JUMP,
          "move wall clocks either way, by a second to a year",
          MachineFaults::clockJump);

  private static final List<Duration> JUMPS =
      List.of(
          Duration.ofSeconds(1),
          Duration.ofMinutes(2),
          Duration.ofHours(1),
          Duration.ofDays(2),
          Duration.ofDays(365));

  private MachineFaults() {}

  private static Fault onMachine(String name, String description, Function<Strike, Effect> script) {
    return new Fault(name, description, Ability.TAMPER, Target.ANY, Mixing.HOST, script);
  }

  private static Effect fullDisk(Strike strike) {
    Supplier<Effect> look = watch(strike, "calls found the disk full");
    victims(strike).forEach(node -> node.ask(Order.FILL_DISK.with()));
    return strike.hold(1, 3, look);
  }

  private static Effect holdSyncs(Strike strike, Duration delay, double leastTimeouts) {
    Supplier<Effect> look = watch(strike, "syncs were held up");
    victims(strike).forEach(node -> node.ask(Order.SLOW_SYNCS.with(delay.toMillis())));
    return strike.hold(leastTimeouts, leastTimeouts + 1.5, look);
  }

  private static Effect clockJump(Strike strike) {
    Map<OwnNode, Duration> jumps = new LinkedHashMap<>();
    for (OwnNode node : victims(strike)) {
      Duration jump = JUMPS.get(strike.random().nextInt(JUMPS.size()));
      jumps.put(node, strike.random().nextBoolean() ? jump : jump.negated());
    }
    jumps.forEach((node, jump) -> node.ask(Order.MOVE_CLOCK.with(jump.toMillis())));
    List<Long> seconds = jumps.values().stream().map(Duration::toSeconds).toList();
    return strike.hold(
        1,
        2,
        () -> {
          List<Long> errors =
              jumps.keySet().stream().map(MachineFaults::clockErrorSeconds).toList();
          return new Effect(errors.equals(seconds), "The clocks were off by " + errors + " s.");
        });
  }

  private static long clockErrorSeconds(OwnNode node) {
    return Math.round((node.count(Order.READ_CLOCK) - System.currentTimeMillis()) / 1e3);
  }

  /** Once a majority has stopped, nothing is written, so the last victims may never sync. */
  private static Effect failedSync(Strike strike) {
    for (OwnNode node : victims(strike)) {
      node.doom();
      node.ask(Order.FAIL_SYNCS.with());
    }
    int minority = (strike.cluster().nodeIds().size() - 1) / 2;
    int due = Math.min(strike.victims().size(), minority + 1);
    Wait.until(() -> stoppedBySync(strike).size() >= due, Probe.PATIENCE);
    strike.last(0, 1);
    List<Integer> stopped = stoppedBySync(strike);
    strike.cluster().kill(strike.victims());
    return new Effect(
        stopped.size() >= due, "Nodes " + stopped + " stopped by themselves at a failed sync.");
  }

  private static List<Integer> stoppedBySync(Strike strike) {
    return strike.victims().stream()
        .filter(id -> !strike.own().node(id).isAlive())
        .filter(id -> strike.own().node(id).hasLogged(FaultyDisk.SYNC_ERROR))
        .toList();
  }

  /** The fault is seen once the victims have run into it, as their disks count. */
  private static Supplier<Effect> watch(Strike strike, String what) {
    LongSupplier total =
        () -> victims(strike).stream().mapToLong(node -> node.count(Order.COUNT_HINDRANCES)).sum();
    long before = total.getAsLong();
    return () -> {
      long count = total.getAsLong() - before;
      return new Effect(count > 0, count + " " + what + ".");
    };
  }

  private static List<OwnNode> victims(Strike strike) {
    return strike.victims().stream().map(strike.own()::node).toList();
  }
}
