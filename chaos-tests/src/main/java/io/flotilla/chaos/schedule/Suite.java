package io.flotilla.chaos.schedule;

import static io.flotilla.chaos.fault.CrashFaults.KILL_IN_RECOVERY;
import static io.flotilla.chaos.fault.CrashFaults.POWER_LOSS;
import static io.flotilla.chaos.fault.CrashFaults.POWER_LOSS_IN_RECOVERY;

import io.flotilla.chaos.fault.AbsenceFaults;
import io.flotilla.chaos.fault.DamageFaults;
import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.fault.MachineFaults;
import io.flotilla.chaos.fault.NetworkFaults;
import io.flotilla.chaos.fault.ProcessFaults;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A named set of faults.
 *
 * @param overlaps whether one fault may strike during another
 */
public record Suite(String name, List<Fault> faults, boolean overlaps) {
  /** Each fault is in exactly one of these. */
  public static final List<Suite> PLAIN =
      List.of(
          of(
              "kill",
              ProcessFaults.KILL,
              ProcessFaults.RESTART,
              ProcessFaults.ROLLING_RESTART,
              KILL_IN_RECOVERY),
          of("pause", ProcessFaults.SHORT_PAUSE, ProcessFaults.LONG_PAUSE),
          of(
              "partition",
              NetworkFaults.ISOLATE,
              NetworkFaults.HALVES,
              NetworkFaults.BRIDGE,
              NetworkFaults.ONE_WAY,
              NetworkFaults.SHATTER,
              NetworkFaults.FLAP,
              NetworkFaults.DELAY),
          of("power-loss", POWER_LOSS, POWER_LOSS_IN_RECOVERY),
          of(
              "absence",
              AbsenceFaults.LONG_KILL,
              AbsenceFaults.LONG_ISOLATION,
              AbsenceFaults.POWER_LOSS_IN_CATCH_UP),
          of(
              "disk",
              MachineFaults.FULL_DISK,
              MachineFaults.SLOW_SYNC,
              MachineFaults.HUNG_SYNC,
              MachineFaults.FAILED_SYNC),
          of(
              "damage",
              DamageFaults.FLIP_BITS,
              DamageFaults.TRUNCATE,
              DamageFaults.DELETE,
              DamageFaults.WIPE,
              DamageFaults.WIPE_BESIDE_LAGGARD,
              DamageFaults.JOURNAL_BESIDE_LAGGARD,
              DamageFaults.DIRECTORY_OUTAGE),
          of("clock", MachineFaults.CLOCK_JUMP));

  /** Every fault, and often two at once. */
  public static final Suite MIXED =
      new Suite("mixed", PLAIN.stream().flatMap(suite -> suite.faults.stream()).toList(), true);

  public static final List<Suite> ALL = Stream.concat(PLAIN.stream(), Stream.of(MIXED)).toList();

  private static Suite of(String name, Fault... faults) {
    return new Suite(name, List.of(faults), false);
  }

  public static Optional<Suite> named(String name) {
    return ALL.stream().filter(suite -> suite.name.equalsIgnoreCase(name)).findFirst();
  }

  /** The same suite with only some of its faults, which may leave none. */
  public Suite only(Predicate<Fault> kept) {
    return new Suite(name, faults.stream().filter(kept).toList(), overlaps);
  }

  @Override
  public String toString() {
    return name;
  }
}
