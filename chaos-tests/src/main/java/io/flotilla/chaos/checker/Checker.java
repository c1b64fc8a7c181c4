package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Header;
import io.flotilla.chaos.history.HistoryReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * Judges a history by the promises of its ack level and workload. It hands each event to the rules
 * that need it, and keeps a few numbers for each send and each offset, but never the events.
 */
public final class Checker {
  private final Header header;
  private final Findings findings = new Findings();
  private final Sends sends = new Sends();
  private final ObservedLogs logs;
  private final WorkloadRules workload;
  private final ReadRules reads;
  private final PositionRules positions;
  private final FaultSchedule faults;
  private final RecoveryRule recovery;
  private final ReplicaRule replicas;

  private Checker(Header header) {
    this.header = header;
    logs = new ObservedLogs(header.partitions());
    workload =
        switch (header.workload()) {
          case APPEND -> WorkloadRules.NONE;
          case RETENTION -> new RetentionRules(logs, sends, findings);
          case COMPACTION -> new CompactionRules(logs, sends, findings);
          case CLASSIC_GROUP, CONSUMER_GROUP -> new GroupRules(logs, findings);
        };
    reads = new ReadRules(logs, sends, findings, workload);
    positions = new PositionRules(findings, workload);
    faults = new FaultSchedule(findings);
    recovery = new RecoveryRule(header, logs, findings);
    replicas = new ReplicaRule(logs, findings);
  }

  /**
   * Reads a history once, and judges it.
   *
   * @throws IOException if the file is missing or malformed; the message is a sentence for the user
   */
  public static Verdict check(Path history) throws IOException {
    try (HistoryReader reader = HistoryReader.open(history)) {
      Checker checker = new Checker(reader.header());
      return checker.verdict(reader.replay(checker::on));
    }
  }

  private void on(long timeMicros, Event event) {
    if (event instanceof Event.Send send) {
      sends.begin(timeMicros, send, logs.of(send.key()));
    } else if (event instanceof Event.SendOk ok) {
      sends.acknowledge(timeMicros, ok);
    } else if (event instanceof Event.SendFail fail) {
      sends.fail(timeMicros, fail.value());
    } else if (event instanceof Event.SendInfo info) {
      sends.giveUp(timeMicros, info.value());
    } else if (event instanceof Event.NodeDied died) {
      findings.add(
          Rule.NODE_DEATH,
          timeMicros,
          died.node(),
          () -> "Node " + died.node() + " died: " + died.evidence());
    } else if (event instanceof Event.Breach breach) {
      findings.add(Rule.BREACH, timeMicros, 0, breach::evidence);
    } else if (event instanceof Event.Aborted aborted) {
      findings.doubt("The run was aborted: " + aborted.reason());
    } else {
      reads.on(timeMicros, event);
      positions.on(timeMicros, event);
      faults.on(timeMicros, event);
      recovery.on(timeMicros, event);
      replicas.on(timeMicros, event);
    }
    workload.on(timeMicros, event);
  }

  private Verdict verdict(long endMicros) {
    List<Fault> injected = faults.finish(endMicros);
    QuietGaps gaps = new QuietGaps(injected);
    new WriteRules(sends, findings, gaps, workload).judge();
    gaps.judge(findings);
    for (ObservedLog log : logs.all()) {
      OrderRule.judge(log, sends, findings);
    }
    Optional<Duration> recoveryTime = recovery.finish();
    reads.finish();
    Totals totals =
        new Totals(
            Duration.of(endMicros, ChronoUnit.MICROS),
            sends.acknowledged(),
            sends.failed(),
            sends.unknown(),
            reads.polled(),
            reads.finalRecords(),
            replicas.finish(),
            sends.latency(50),
            sends.latency(99),
            recoveryTime,
            workload.finish(injected));
    return new Verdict(header, findings.anomalies(), findings.doubts(), injected, totals);
  }
}
