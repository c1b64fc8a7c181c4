package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Header;
import io.flotilla.chaos.history.InconsistentEventException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Holds every key to serving again within the header's bound after the final healing. */
final class RecoveryRule {
  private static final long NOT_HEALED = -1;

  private final long boundMicros;
  private final ObservedLogs logs;
  private final Findings findings;
  private final BitSet decided = new BitSet();
  private long healedMicros = NOT_HEALED;
  private long slowestMicros;
  private int serving;

  RecoveryRule(Header header, ObservedLogs logs, Findings findings) {
    this.boundMicros = TimeUnit.MILLISECONDS.toMicros(header.recoveryBoundMillis());
    this.logs = logs;
    this.findings = findings;
  }

  void on(long timeMicros, Event event) {
    if (event instanceof Event.Healed) {
      if (healedMicros != NOT_HEALED) {
        throw new InconsistentEventException("a history has only one final healing");
      }
      healedMicros = timeMicros;
    } else if (event instanceof Event.Serving served && decide(served.key())) {
      serving++;
      slowestMicros = timeMicros - healedMicros;
      if (slowestMicros > boundMicros) {
        report(timeMicros, served.key(), "it took " + Phrases.seconds(slowestMicros) + ".");
      }
    } else if (event instanceof Event.NeverServed never && decide(never.key())) {
      report(timeMicros, never.key(), never.error());
    }
  }

  /** How long the slowest key took, if all of them served. */
  Optional<Duration> finish() {
    List<Integer> untried = logs.keysWhere(log -> !decided.get(log.key()));
    if (healedMicros == NOT_HEALED) {
      findings.doubt("The faults were never healed.");
    } else if (!untried.isEmpty()) {
      findings.doubt("Nothing shows that " + Phrases.list("key", untried) + " served again.");
    }
    return serving == logs.all().size()
        ? Optional.of(Duration.of(slowestMicros, ChronoUnit.MICROS))
        : Optional.empty();
  }

  /** Whether this is the first word on a key. */
  private boolean decide(int key) {
    if (healedMicros == NOT_HEALED) {
      throw new InconsistentEventException("recovery is reported before the final healing");
    }
    boolean first = !decided.get(logs.declared(key));
    decided.set(key);
    return first;
  }

  private void report(long timeMicros, int key, String detail) {
    String bound = Phrases.seconds(boundMicros);
    findings.add(
        Rule.SLOW_RECOVERY,
        timeMicros,
        key,
        () -> "Key %s did not serve again within %s: %s".formatted(key, bound, detail));
  }
}
