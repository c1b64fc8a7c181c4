package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.InconsistentEventException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Holds each deletion to a cause: a request, or the record's age, or the bytes after it. Each is
 * taken at its most generous, as of the moment when the record was first seen to be gone.
 */
final class RetentionRules implements WorkloadRules {
  private enum Cause {
    REQUEST("on request"),
    AGE("by age"),
    SIZE("by size");

    final String phrase;

    Cause(String phrase) {
      this.phrase = phrase;
    }
  }

  /** How things stood when a key's start was first seen to have reached an offset. */
  private record Sighting(long timeMicros, long sends, long requested, boolean beforeHealing) {}

  private static final class Key {
    final Event.Retention policy;
    final NavigableMap<Long, Sighting> starts = new TreeMap<>();
    long requested;
    long finalStart;
    boolean wasSeenEmpty;

    Key(Event.Retention policy) {
      this.policy = policy;
    }
  }

  private final ObservedLogs logs;
  private final Sends sends;
  private final Findings findings;
  private final BoundsRules bounds;
  private final Ages ages = new Ages();
  private final Map<Integer, Key> keys = new HashMap<>();
  private final Map<Cause, Long> deleted = new HashMap<>();
  private boolean healed;
  private long refusals;

  RetentionRules(ObservedLogs logs, Sends sends, Findings findings) {
    this.logs = logs;
    this.sends = sends;
    this.findings = findings;
    bounds = new BoundsRules(sends, findings);
  }

  @Override
  public void on(long timeMicros, Event event) {
    ages.on(timeMicros, event);
    bounds.on(timeMicros, event);
    if (event instanceof Event.Retention policy) {
      keys.put(logs.declared(policy.key()), new Key(policy));
    } else if (event instanceof Event.Send send) {
      key(send.key()).wasSeenEmpty = false;
    } else if (event instanceof Event.Delete request) {
      Key key = key(request.key());
      key.requested = Math.max(key.requested, request.offset());
    } else if (event instanceof Event.DeleteOk ok) {
      noteStart(timeMicros, ok.key(), ok.offset());
    } else if (event instanceof Event.Bounds told) {
      noteStart(timeMicros, told.key(), told.start());
      key(told.key()).wasSeenEmpty = told.start() == told.end();
    } else if (event instanceof Event.OutOfRange gone) {
      noteStart(timeMicros, gone.key(), gone.offset() + 1);
      refusals++;
    } else if (event instanceof Event.FinalBounds told) {
      noteStart(timeMicros, told.key(), told.start());
      key(told.key()).finalStart = told.start();
    } else if (event instanceof Event.Healed) {
      healed = true;
    }
  }

  /** The final read passes over what lies below the start that it was given, and nothing else. */
  @Override
  public boolean takesGap(Gap gap) {
    return gap.reader().equals(ReadRules.FINAL_READ) && gap.end() <= key(gap.key()).finalStart;
  }

  @Override
  public boolean takesUnread(int key, long offset) {
    return offset < key(key).finalStart;
  }

  @Override
  public List<Totals.Count> finish(List<Fault> faults) {
    sends.forEachValue(value -> judge(value, faults));
    List<Totals.Count> counts = new ArrayList<>();
    for (Cause cause : Cause.values()) {
      counts.add(
          findings.require(
              new Totals.Count("Deleted " + cause.phrase, deleted.getOrDefault(cause, 0L)),
              "Nothing was deleted " + cause.phrase + " before the healing."));
    }
    counts.add(
        findings.require(
            new Totals.Count("Reads refused", refusals), "No read below the start was refused."));
    List<Integer> unexpired =
        logs.keysWhere(log -> !keys.containsKey(log.key()) || !key(log.key()).wasSeenEmpty);
    if (!unexpired.isEmpty()) {
      findings.doubt(
          "Nothing shows that %s expired in full after the last write."
              .formatted(Phrases.list("key", unexpired)));
    }
    return counts;
  }

  private void noteStart(long timeMicros, int index, long start) {
    Key key = key(index);
    if (key.starts.ceilingKey(start) == null) {
      key.starts.put(start, new Sighting(timeMicros, ages.sendsTo(index), key.requested, !healed));
    }
  }

  private void judge(long value, List<Fault> faults) {
    int index = sends.writer(value).log().key();
    long offset = sends.knownOffset(value);
    Event.Retention policy = key(index).policy;
    Map.Entry<Long, Sighting> past = key(index).starts.higherEntry(offset);
    if (offset == Sends.NO_OFFSET || past == null) {
      return;
    }
    Sighting gone = past.getValue();
    long bytesAfter = Math.max(0, gone.sends() - offset - 1) * policy.recordBytes();
    if (offset < gone.requested()) {
      count(Cause.REQUEST, gone);
    } else if (ages.mayHaveReached(policy.millis(), value, gone.timeMicros(), faults)) {
      count(Cause.AGE, gone);
    } else if (bytesAfter >= policy.bytes()) {
      count(Cause.SIZE, gone);
    } else {
      String age = Phrases.seconds(gone.timeMicros() - ages.sentMicros(value));
      findings.add(
          Rule.EARLY_DELETION,
          gone.timeMicros(),
          index,
          () ->
              "Value %s at offset %s of key %s was gone unasked at an age of %s, with at most %s after it."
                  .formatted(value, offset, index, age, Phrases.count(bytesAfter, "byte")));
    }
  }

  private void count(Cause cause, Sighting gone) {
    deleted.merge(cause, gone.beforeHealing() ? 1L : 0L, Long::sum);
  }

  private Key key(int index) {
    Key key = keys.get(index);
    if (key == null) {
      throw new InconsistentEventException("the retention of key " + index + " has not been given");
    }
    return key;
  }
}
