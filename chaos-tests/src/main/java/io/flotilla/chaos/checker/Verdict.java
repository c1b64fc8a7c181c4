package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Header;
import java.util.List;

/**
 * What the checker makes of a history.
 *
 * @param anomalies at most one for each rule, with those that the ack level allows
 * @param doubts one sentence for each reason why the run proves too little
 */
public record Verdict(
    Header header,
    List<Anomaly> anomalies,
    List<String> doubts,
    List<Fault> faults,
    Totals totals) {

  /** The answer in a word. Only {@link #VALID} is a pass. */
  public enum Outcome {
    VALID,
    INVALID,
    INCONCLUSIVE
  }

  /** A broken promise outweighs any doubt, since its witness stands whatever else is missing. */
  public Outcome outcome() {
    if (anomalies.stream().anyMatch(this::breaksPromise)) {
      return Outcome.INVALID;
    }
    return doubts.isEmpty() ? Outcome.VALID : Outcome.INCONCLUSIVE;
  }

  /** Whether the run's ack level forbids this anomaly. */
  public boolean breaksPromise(Anomaly anomaly) {
    return anomaly.rule().failsAt(header.acks());
  }

  /** How many cases of a rule were found. */
  public long count(Rule rule) {
    return anomalies.stream().filter(found -> found.rule() == rule).mapToLong(Anomaly::count).sum();
  }

  /** The acknowledged writes that the final read lacks, in the middle of a log or at its end. */
  public long lostWrites() {
    return count(Rule.LOST_WRITE) + count(Rule.UNSEEN_WRITE);
  }
}
