package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.InconsistentEventException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds every read to one log: each offset has one value, which was sent, and is there once. */
final class ReadRules {
  static final String FINAL_READ = "The final read";

  private final ObservedLogs logs;
  private final Sends sends;
  private final Findings findings;
  private final WorkloadRules workload;
  private final Map<Integer, Long> finalEnds = new HashMap<>();
  private long polled;
  private long finalRecords;

  ReadRules(ObservedLogs logs, Sends sends, Findings findings, WorkloadRules workload) {
    this.logs = logs;
    this.sends = sends;
    this.findings = findings;
    this.workload = workload;
  }

  static String replicaOn(int node) {
    return "The listing of node " + node;
  }

  void on(long timeMicros, Event event) {
    if (event instanceof Event.PollOk poll) {
      for (Event.Run run : poll.runs()) {
        read(timeMicros, "Process " + poll.process(), run);
        polled += run.values().size();
      }
    } else if (event instanceof Event.FinalRecords part && !part.run().values().isEmpty()) {
      readFinal(timeMicros, part.run());
    } else if (event instanceof Event.ReplicaRecords replica) {
      replica.runs().forEach(run -> read(timeMicros, replicaOn(replica.node()), run));
    } else if (event instanceof Event.FinalBounds bounds) {
      finalEnds.put(logs.declared(bounds.key()), bounds.end());
    } else if (event instanceof Event.FinalRead read) {
      ObservedLog log = logs.of(read.key());
      if (read.complete()) {
        passTo(timeMicros, log, finalEnds.getOrDefault(read.key(), 0L));
      }
      log.endFinalRead(timeMicros, read.complete());
    }
  }

  /** Finds the records that are gone, and the keys whose final read is missing. */
  void finish() {
    for (ObservedLog log : logs.all()) {
      if (log.vanishedEnd() > log.finalEnd()) {
        findings.add(
            Rule.VANISHED_RECORD,
            log.vanishedEnd() - log.finalEnd(),
            log.finalReadMicros(),
            log.key(),
            () ->
                "Value %s was polled at offset %s of key %s, but the final log has only %s."
                    .formatted(
                        log.valueAt(log.vanishedEnd() - 1),
                        log.vanishedEnd() - 1,
                        log.key(),
                        Phrases.count(log.finalEnd(), "record")));
      }
    }
    List<Integer> unread = logs.keysWhere(log -> !log.isComplete());
    if (!unread.isEmpty()) {
      findings.doubt("There is no complete final read of " + Phrases.list("key", unread) + ".");
    }
  }

  long polled() {
    return polled;
  }

  long finalRecords() {
    return finalRecords;
  }

  private void readFinal(long timeMicros, Event.Run run) {
    ObservedLog log = logs.of(run.key());
    passTo(timeMicros, log, run.offset());
    finalRecords += Math.max(0, run.end() - log.finalEnd());
    log.advanceFinalRead(timeMicros, run.end());
    read(timeMicros, FINAL_READ, run);
  }

  /** The final read has come to an offset, and found no record on the way. */
  private void passTo(long timeMicros, ObservedLog log, long offset) {
    Gap gap = new Gap(timeMicros, FINAL_READ, log.key(), log.finalEnd(), offset);
    if (gap.end() > gap.start() && !workload.takesGap(gap)) {
      findings.add(
          Rule.SKIPPED_POLL,
          timeMicros,
          log.key(),
          () ->
              "The final read of key %s passed over %s."
                  .formatted(log.key(), Phrases.offsets(gap.start(), gap.end())));
    }
    log.advanceFinalRead(timeMicros, offset);
  }

  private void read(long timeMicros, String reader, Event.Run run) {
    if (run.offset() < 0 || run.end() < 0) {
      throw new InconsistentEventException("no records can start at offset " + run.offset());
    }
    ObservedLog log = logs.of(run.key());
    long offset = run.offset();
    for (long value : run.values()) {
      // A record that agrees with an earlier read has been judged already.
      if (!log.holds(offset, value)) {
        judge(new Read(timeMicros, reader, log, offset, value));
        log.put(offset, value);
      }
      offset++;
    }
  }

  private record Read(long timeMicros, String reader, ObservedLog log, long offset, long value) {}

  private void judge(Read read) {
    ObservedLog log = read.log();
    if (log.wasRead(read.offset())) {
      report(
          Rule.CONFLICTING_READS,
          read,
          "value " + log.valueAt(read.offset()) + " had been read there");
    }
    if (!sends.wasSentTo(read.value(), log)) {
      report(Rule.PHANTOM_READ, read, "no process had sent it to that key");
      return;
    }
    long earlier = sends.readOffset(read.value());
    if (earlier == Sends.NO_OFFSET) {
      sends.setReadOffset(read.value(), read.offset());
    } else if (earlier != read.offset()) {
      report(Rule.DUPLICATE, read, "it had been read at offset " + earlier);
    }
  }

  private void report(Rule rule, Read read, String objection) {
    int key = read.log().key();
    findings.add(
        rule,
        read.timeMicros(),
        key,
        () ->
            "%s found value %s at offset %s of key %s, but %s."
                .formatted(read.reader(), read.value(), read.offset(), key, objection));
  }
}
