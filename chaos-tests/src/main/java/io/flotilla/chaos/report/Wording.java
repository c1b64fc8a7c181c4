package io.flotilla.chaos.report;

import io.flotilla.chaos.checker.Anomaly;
import io.flotilla.chaos.checker.Fault;
import io.flotilla.chaos.checker.Phrases;
import io.flotilla.chaos.checker.Totals;
import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.history.Header;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the page and the terminal both say about a verdict. */
final class Wording {
  /** One total, with its name. */
  record Figure(String name, String value) {}

  /** One anomaly, with what it means for the run. */
  record Finding(
      String title,
      String count,
      String meaning,
      boolean fails,
      String standing,
      List<Case> cases) {}

  /** One witness, with the fault nearest to it in time. */
  record Case(String time, String context, String text) {}

  private Wording() {}

  static String run(Verdict verdict) {
    Header header = verdict.header();
    return String.join(
        ", ",
        "workload " + header.workload(),
        "client " + header.client(),
        "suite " + header.suite(),
        "acks=" + header.acks(),
        "seed " + header.seed(),
        Phrases.count(header.nodes(), "node"),
        Phrases.count(header.partitions(), "partition"),
        duration(verdict.totals().duration()));
  }

  /** One sentence that gives the reason for the outcome. */
  static String summary(Verdict verdict) {
    String promise = "promise of acks=" + verdict.header().acks();
    return switch (verdict.outcome()) {
      case INVALID -> "The cluster broke the " + promise + ": " + brokenRules(verdict) + ".";
      case INCONCLUSIVE -> "No promise was seen broken, but the run proves too little.";
      case VALID ->
          "The cluster kept the %s through %s%s."
              .formatted(
                  promise,
                  Phrases.count(verdict.faults().size(), "fault"),
                  verdict.lostWrites() == 0
                      ? ", and lost no acknowledged write"
                      : ". It lost "
                          + Phrases.count(verdict.lostWrites(), "write")
                          + ", as that level allows");
    };
  }

  static String brokenRules(Verdict verdict) {
    return verdict.anomalies().stream()
        .filter(verdict::breaksPromise)
        .map(anomaly -> anomaly.rule().title() + " (" + Phrases.number(anomaly.count()) + ")")
        .collect(Collectors.joining(", "));
  }

  static List<Figure> figures(Verdict verdict) {
    Totals totals = verdict.totals();
    long seen = verdict.faults().stream().filter(Fault::seen).count();
    Stream<Figure> shared =
        Stream.of(
            new Figure("Acknowledged", Phrases.number(totals.acknowledged())),
            new Figure("Lost", Phrases.number(verdict.lostWrites())),
            new Figure("Refused", Phrases.number(totals.failed())),
            new Figure("Outcome unknown", Phrases.number(totals.unknown())),
            new Figure("Records polled", Phrases.number(totals.polled())),
            new Figure("In the final read", Phrases.number(totals.finalRecords())),
            new Figure("Faults that took effect", seen + " of " + verdict.faults().size()),
            new Figure("Replicas compared", Phrases.number(totals.replicasCompared())),
            new Figure("Latency, median", latency(verdict, totals.medianLatency())),
            new Figure("Latency, p99", latency(verdict, totals.p99Latency())),
            new Figure("Served again after", recovery(verdict)),
            new Figure(
                "Bound on recovery",
                duration(Duration.ofMillis(verdict.header().recoveryBoundMillis()))));
    Stream<Figure> own =
        totals.ofWorkload().stream()
            .map(count -> new Figure(count.name(), Phrases.number(count.number())));
    return Stream.concat(shared, own).toList();
  }

  /** The anomalies, with those that break the promise first. */
  static List<Finding> findings(Verdict verdict) {
    return verdict.anomalies().stream()
        .sorted(Comparator.comparing(anomaly -> !verdict.breaksPromise(anomaly)))
        .map(anomaly -> finding(verdict, anomaly))
        .toList();
  }

  static String latency(Verdict verdict, Duration latency) {
    return verdict.totals().acknowledged() == 0 ? "-" : duration(latency);
  }

  static String recovery(Verdict verdict) {
    return verdict.totals().recovery().map(Wording::duration).orElse("-");
  }

  static String duration(Duration duration) {
    return duration(TimeUnit.MICROSECONDS.convert(duration));
  }

  /** Three significant digits, such as "0.25 ms" or "12.3 s". */
  static String duration(long micros) {
    BigDecimal millis = BigDecimal.valueOf(micros, 3).round(new MathContext(3));
    boolean inSeconds = millis.longValue() >= 1000;
    BigDecimal amount = inSeconds ? millis.movePointLeft(3) : millis;
    return amount.stripTrailingZeros().toPlainString() + (inSeconds ? " s" : " ms");
  }

  private static Finding finding(Verdict verdict, Anomaly anomaly) {
    boolean fails = verdict.breaksPromise(anomaly);
    List<Case> cases =
        anomaly.witnesses().stream()
            .map(
                witness ->
                    new Case(
                        Phrases.seconds(witness.timeMicros()),
                        context(verdict.faults(), witness.timeMicros()),
                        witness.text()))
            .toList();
    return new Finding(
        anomaly.rule().title(),
        Phrases.count(anomaly.count(), "case"),
        anomaly.rule().meaning(),
        fails,
        (fails ? "forbidden" : "allowed") + " at acks=" + verdict.header().acks(),
        cases);
  }

  /** A write is often lost to the fault that follows it, so the nearest on either side counts. */
  private static String context(List<Fault> faults, long timeMicros) {
    return faults.stream()
        .min(Comparator.comparingLong(fault -> distanceMicros(fault, timeMicros)))
        .map(
            fault -> {
              long distance = distanceMicros(fault, timeMicros);
              String side = timeMicros < fault.startMicros() ? " before " : " after ";
              return (distance == 0 ? "during " : duration(distance) + side) + fault.label();
            })
        .orElse("with no fault");
  }

  private static long distanceMicros(Fault fault, long timeMicros) {
    return Math.max(0, Math.max(fault.startMicros() - timeMicros, timeMicros - fault.stopMicros()));
  }
}
