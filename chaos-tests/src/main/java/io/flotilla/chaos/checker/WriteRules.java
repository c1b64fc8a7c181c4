package io.flotilla.chaos.checker;

import java.util.function.Supplier;

/**
 * Holds each send to its outcome, once all reads are in. An acknowledged write is in the log at its
 * offset, and a failed one is nowhere. One of unknown outcome may be either.
 */
final class WriteRules {
  private final Sends sends;
  private final Findings findings;
  private final QuietGaps gaps;
  private final WorkloadRules workload;
  private long lateWrites;

  WriteRules(Sends sends, Findings findings, QuietGaps gaps, WorkloadRules workload) {
    this.sends = sends;
    this.findings = findings;
    this.gaps = gaps;
    this.workload = workload;
  }

  void judge() {
    sends.forEachValue(
        value -> {
          Sends.State state = sends.state(value);
          if (state == Sends.State.OK) {
            judgeAcknowledged(value);
          } else if (state == Sends.State.FAIL && sends.readOffset(value) != Sends.NO_OFFSET) {
            report(Rule.FAILED_WRITE_READ, value, () -> readElsewhere(value));
          }
        });
    if (lateWrites > 0) {
      findings.doubt(
          "The final read began too early to cover " + Phrases.count(lateWrites, "write") + ".");
    }
  }

  private void judgeAcknowledged(long value) {
    ObservedLog log = sends.writer(value).log();
    long acked = sends.ackedOffset(value);
    boolean inPlace = log.keeps(acked, value);
    boolean kept = inPlace || log.keeps(sends.readOffset(value), value);
    // An ok without an offset, as at acks=0, shows that the cluster was serving only if it is read.
    if (kept || acked != Sends.NO_OFFSET) {
      gaps.noteWrite(sends.timeMicros(value));
    }
    if (!kept) {
      judgeMissing(value, log, acked);
    } else if (!inPlace && acked != Sends.NO_OFFSET) {
      report(Rule.MISPLACED_WRITE, value, () -> readElsewhere(value));
    }
  }

  /** Without a complete final read, only what was read can prove a loss. */
  private void judgeMissing(long value, ObservedLog log, long acked) {
    if (log.wasRead(acked) && log.valueAt(acked) != value) {
      Supplier<String> taken = () -> "value " + log.valueAt(acked) + " was read there";
      report(Rule.LOST_WRITE, value, taken);
      report(Rule.REUSED_OFFSET, value, taken);
    } else if (acked != Sends.NO_OFFSET && acked < log.finalEnd()) {
      if (!workload.takesUnread(log.key(), acked)) {
        report(Rule.LOST_WRITE, value, () -> "the final read has nothing there");
      }
    } else if (sends.timeMicros(value) > log.finalReadMicros()) {
      lateWrites++;
    } else if (log.isComplete() && acked == Sends.NO_OFFSET) {
      report(Rule.LOST_WRITE, value, () -> "the final log lacks it");
    } else if (log.isComplete()) {
      report(
          Rule.UNSEEN_WRITE,
          value,
          () -> "the final log has only " + Phrases.count(log.finalEnd(), "record"));
    }
  }

  private String readElsewhere(long value) {
    return "it was read at offset " + sends.readOffset(value);
  }

  private void report(Rule rule, long value, Supplier<String> objection) {
    Sends.Writer writer = sends.writer(value);
    int key = writer.log().key();
    findings.add(
        rule,
        sends.timeMicros(value),
        key,
        () ->
            "Process %s sent value %s to key %s and got %s, but %s."
                .formatted(writer.process(), value, key, answer(value), objection.get()));
  }

  private String answer(long value) {
    if (sends.state(value) == Sends.State.FAIL) {
      return "a refusal";
    }
    long acked = sends.ackedOffset(value);
    return acked == Sends.NO_OFFSET ? "no error" : "offset " + acked;
  }
}
