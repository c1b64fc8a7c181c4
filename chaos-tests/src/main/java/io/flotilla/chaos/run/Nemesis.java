package io.flotilla.chaos.run;

import io.flotilla.chaos.cluster.ChaosException;
import io.flotilla.chaos.fault.Effect;
import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.fault.Stage;
import io.flotilla.chaos.fault.Strike;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.chaos.schedule.Step;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Plays the steps of a schedule, and records each fault with what was seen of it. */
final class Nemesis {
  private final Stage stage;
  private final Recorder recorder;
  private final Consumer<String> commentary;
  private int faults;

  Nemesis(Stage stage, Recorder recorder, Consumer<String> commentary) {
    this.stage = stage;
    this.recorder = recorder;
    this.commentary = commentary;
  }

  /** How many faults have struck, guests included. */
  int faults() {
    return faults;
  }

  /** Strikes, heals, and returns whether the fault and its guest were seen to take effect. */
  boolean play(Step step) {
    return play(step, stage.cluster()::heal);
  }

  private boolean play(Step step, Runnable heal) {
    AtomicBoolean guestSeen = new AtomicBoolean(true);
    Strike strike =
        new Strike(
            stage,
            step.target(),
            step.seed(),
            () -> step.guest().ifPresent(guest -> guestSeen.set(play(guest, () -> {}))));
    int id = ++faults;
    String name = step.fault().name();
    recorder.record(new Event.FaultStart(id, name, strike.victims()));
    Effect effect = attempt(step.fault(), strike);
    recorder.record(new Event.FaultEffect(id, effect.seen(), effect.evidence()));
    commentary.accept(
        "%s, %s %s: %s%s"
            .formatted(
                name,
                step.target(),
                strike.victims(),
                effect.seen() ? "" : "NOT SEEN. ",
                effect.evidence()));
    heal.run();
    recorder.record(new Event.FaultStop(id));
    return effect.seen() && guestSeen.get();
  }

  /**
   * A fault that goes wrong still lets the run end in order, since the cluster may be the cause.
   */
  private static Effect attempt(Fault fault, Strike strike) {
    try {
      return fault.script().apply(strike);
    } catch (ChaosException e) {
      return new Effect(false, String.valueOf(e.getMessage()));
    }
  }
}
