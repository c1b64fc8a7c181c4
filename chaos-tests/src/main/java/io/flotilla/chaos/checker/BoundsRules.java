package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import java.util.HashMap;
import java.util.Map;

/**
 * Holds the start and end offsets to what each process has been told: neither falls, and nothing
 * below the start is served. Another process may still be talking to a deposed leader, so what one
 * has learnt binds only the answers that it gets itself.
 */
final class BoundsRules {
  private record Asker(int process, int key) {}

  /** The least that an offset can be from now on, and a clause with the reason. */
  private record Floor(long offset, String reason) {
    static final Floor NONE = new Floor(0, "no offset is negative");

    Floor max(Floor other) {
      return other.offset > offset ? other : this;
    }
  }

  private final Sends sends;
  private final Findings findings;
  private final Map<Asker, Floor> starts = new HashMap<>();
  private final Map<Asker, Floor> ends = new HashMap<>();
  private final Map<Integer, Long> acknowledgedEnds = new HashMap<>();

  BoundsRules(Sends sends, Findings findings) {
    this.sends = sends;
    this.findings = findings;
  }

  void on(long timeMicros, Event event) {
    if (event instanceof Event.SendOk ok) {
      acknowledgedEnds.merge(sends.writer(ok.value()).log().key(), ok.offset() + 1, Math::max);
    } else if (event instanceof Event.Bounds bounds) {
      judge(timeMicros, bounds);
    } else if (event instanceof Event.DeleteOk ok) {
      Floor floor = new Floor(ok.offset(), "it had deleted all before offset " + ok.offset());
      starts.merge(new Asker(ok.process(), ok.key()), floor, Floor::max);
    } else if (event instanceof Event.OutOfRange gone) {
      Floor floor = new Floor(gone.offset() + 1, "it had been refused offset " + gone.offset());
      starts.merge(new Asker(gone.process(), gone.key()), floor, Floor::max);
    } else if (event instanceof Event.PollOk poll) {
      for (Event.Run run : poll.runs()) {
        Asker asker = new Asker(poll.process(), run.key());
        hold(Rule.DELETED_READ, timeMicros, asker, "the record at", run.offset(), starts);
      }
    }
  }

  private void judge(long timeMicros, Event.Bounds bounds) {
    Asker asker = new Asker(bounds.process(), bounds.key());
    hold(Rule.FALLEN_START, timeMicros, asker, "the start", bounds.start(), starts);
    hold(Rule.FALLEN_END, timeMicros, asker, "the end", bounds.end(), ends);
    // The latest answer is the new floor, so that one fall is one case.
    starts.put(asker, new Floor(bounds.start(), "the start had been " + bounds.start()));
    // Only the next question is sure to be asked after the writes that are acknowledged by now.
    long written = acknowledgedEnds.getOrDefault(bounds.key(), 0L);
    ends.put(
        asker,
        new Floor(bounds.end(), "the end had been " + bounds.end())
            .max(new Floor(written, "a write had been acknowledged at offset " + (written - 1))));
  }

  private void hold(
      Rule rule, long timeMicros, Asker asker, String what, long offset, Map<Asker, Floor> floors) {
    Floor floor = floors.getOrDefault(asker, Floor.NONE);
    if (offset < floor.offset()) {
      findings.add(
          rule,
          timeMicros,
          asker.key(),
          () ->
              "Process %s got %s offset %s of key %s, but %s."
                  .formatted(asker.process(), what, offset, asker.key(), floor.reason()));
    }
  }
}
