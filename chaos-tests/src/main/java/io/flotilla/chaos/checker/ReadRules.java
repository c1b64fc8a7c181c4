package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.InconsistentEventException;
import java.util.List;

/** Holds every read to one log: each offset has one value, which was sent, and is there once. */
final class ReadRules {
  private final ObservedLogs logs;
  private final Sends sends;
  private final Findings findings;
  private long polled;

  ReadRules(ObservedLogs logs, Sends sends, Findings findings) {
    this.logs = logs;
    this.sends = sends;
    this.findings = findings;
  }

  void on(long timeMicros, Event event) {
    if (event instanceof Event.PollOk poll) {
      for (Event.Run run : poll.runs()) {
        read(timeMicros, "Process " + poll.process(), run);
        polled += run.values().size();
      }
    } else if (event instanceof Event.FinalRecords part && !part.run().values().isEmpty()) {
      readFinal(timeMicros, part.run());
    } else if (event instanceof Event.FinalRead read) {
      logs.of(read.key()).endFinalRead(timeMicros, read.complete());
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

  private void readFinal(long timeMicros, Event.Run run) {
    ObservedLog log = logs.of(run.key());
    if (run.offset() > log.finalEnd()) {
      findings.add(
          Rule.SKIPPED_POLL,
          timeMicros,
          run.key(),
          () ->
              "The final read of key %s passed over %s."
                  .formatted(run.key(), Phrases.offsets(log.finalEnd(), run.offset())));
    }
    log.advanceFinalRead(timeMicros, run.end());
    read(timeMicros, "The final read", run);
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
