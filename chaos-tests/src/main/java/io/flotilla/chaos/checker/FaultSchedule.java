package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.InconsistentEventException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers the faults of a run, and doubts a run whose faults may have done nothing. */
final class FaultSchedule {
  private static final class Injection {
    final Event.FaultStart start;
    final long startMicros;
    long stopMicros = Long.MAX_VALUE;
    boolean seen;
    String evidence = "no evidence was recorded";

    Injection(Event.FaultStart start, long startMicros) {
      this.start = start;
      this.startMicros = startMicros;
    }

    void stopBy(long timeMicros) {
      stopMicros = Math.min(stopMicros, timeMicros);
    }
  }

  private final Findings findings;
  private final Map<Integer, Injection> injections = new LinkedHashMap<>();

  FaultSchedule(Findings findings) {
    this.findings = findings;
  }

  void on(long timeMicros, Event event) {
    if (event instanceof Event.FaultStart start) {
      if (injections.putIfAbsent(start.id(), new Injection(start, timeMicros)) != null) {
        throw new InconsistentEventException("fault " + start.id() + " starts a second time");
      }
    } else if (event instanceof Event.FaultEffect effect) {
      Injection injection = started(effect.id());
      // One sighting is enough, and a later look that finds nothing does not undo it.
      if (!injection.seen) {
        injection.seen = effect.seen();
        injection.evidence = effect.evidence();
      }
    } else if (event instanceof Event.FaultStop stop) {
      started(stop.id()).stopBy(timeMicros);
    } else if (event instanceof Event.Healed) {
      injections.values().forEach(injection -> injection.stopBy(timeMicros));
    }
  }

  /** The faults in the order of their starts. */
  List<Fault> finish(long endMicros) {
    if (injections.isEmpty()) {
      findings.doubt("No fault was injected.");
    }
    List<Fault> faults = new ArrayList<>();
    for (Injection injection : injections.values()) {
      injection.stopBy(endMicros);
      Fault fault =
          new Fault(
              injection.start.fault(),
              injection.start.nodes(),
              injection.startMicros,
              injection.stopMicros,
              injection.seen,
              injection.evidence);
      faults.add(fault);
      if (!fault.seen()) {
        findings.doubt(
            "No effect was seen of %s at %s: %s"
                .formatted(fault.label(), Phrases.seconds(fault.startMicros()), fault.evidence()));
      }
    }
    return List.copyOf(faults);
  }

  private Injection started(int id) {
    Injection injection = injections.get(id);
    if (injection == null) {
      throw new InconsistentEventException("fault " + id + " has not started");
    }
    return injection;
  }
}
