package io.flotilla.chaos.fault;

import io.flotilla.chaos.cluster.Ability;
import io.flotilla.chaos.cluster.Probe;
import io.flotilla.chaos.fault.Fault.Mixing;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Faults that end or freeze a node's process, and leave its files as they are. */
public final class ProcessFaults {
  public static final Fault KILL =
      new Fault(
          "kill",
          "kill -9, then start",
          Ability.KILL,
          Target.ANY,
          Mixing.GUEST,
          ProcessFaults::kill);

  public static final Fault RESTART =
      new Fault(
          "restart",
          "SIGTERM, then start",
          Ability.TAMPER,
          Target.ANY,
          Mixing.ALONE,
          strike -> restart(strike, strike.victims()));

  public static final Fault ROLLING_RESTART =
      new Fault(
          "rolling-restart",
          "restart each node once the one before serves again",
          Ability.TAMPER,
          List.of(Target.ALL),
          Mixing.ALONE,
          ProcessFaults::rollingRestart);

  public static final Fault SHORT_PAUSE =
      new Fault(
          "short-pause",
          "SIGSTOP for less than the failure timeout",
          Ability.PAUSE,
          Target.ANY,
          Mixing.GUEST,
          strike -> pause(strike, strike.timeouts(0.3, 0.9)));

  public static final Fault LONG_PAUSE =
      new Fault(
          "long-pause",
          "SIGSTOP for long enough to be replaced",
          Ability.PAUSE,
          Target.ANY,
          Mixing.GUEST,
          strike -> pause(strike, strike.timeouts(1.5, 4)));

  private ProcessFaults() {}

  private static Effect kill(Strike strike) {
    Probe probe = strike.stage().probe();
    List<Integer> before = probe.answering(strike.victims(), Probe.PATIENCE);
    strike.cluster().kill(strike.victims());
    strike.last(0.1, 1.5);
    List<Integer> after = probe.answering(strike.victims(), strike.cluster().failureTimeout());
    strike.cluster().start(strike.victims());
    return new Effect(
        before.equals(strike.victims()) && after.isEmpty(),
        "Nodes %s answered before the kill, and %s after it.".formatted(before, orNone(after)));
  }

  private static Effect pause(Strike strike, Duration time) {
    Probe probe = strike.stage().probe();
    strike.cluster().pause(strike.victims());
    List<Integer> during = probe.answering(strike.victims(), time);
    strike.cluster().resume(strike.victims());
    List<Integer> after = probe.answering(strike.victims(), Probe.PATIENCE);
    return new Effect(
        during.isEmpty() && after.equals(strike.victims()),
        "Nodes %s answered after a pause of %d ms, and %s during it."
            .formatted(after, time.toMillis(), orNone(during)));
  }

  private static Effect restart(Strike strike, List<Integer> ids) {
    ids.forEach(id -> strike.own().node(id).doom().destroy());
    List<Integer> clean =
        ids.stream().filter(id -> strike.own().node(id).awaitExit().orElse(-1) == 0).toList();
    strike.cluster().start(ids);
    return new Effect(
        clean.equals(ids), "Of nodes %s, %s exited with status 0.".formatted(ids, orNone(clean)));
  }

  private static Effect rollingRestart(Strike strike) {
    List<Integer> order = new ArrayList<>(strike.victims());
    Collections.shuffle(order, strike.random());
    for (int id : order) {
      Effect effect = restart(strike, List.of(id));
      if (!effect.seen()) {
        return effect;
      }
      if (!Wait.until(strike.own().node(id).files()::isServing, strike.cluster().recoveryBound())) {
        return new Effect(false, "Node " + id + " did not serve again.");
      }
    }
    return new Effect(true, "Nodes " + order + " each exited with status 0, and served again.");
  }

  private static String orNone(List<Integer> ids) {
    return ids.isEmpty() ? "none" : ids.toString();
  }
}
