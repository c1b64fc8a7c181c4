package io.flotilla.chaos.checker;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Counts every case that the rules find, and keeps a bounded number of witnesses. */
final class Findings {
  static final int MAX_WITNESSES = 5;

  /** One incident tends to hit thousands of neighbouring records, so each keeps one witness. */
  private record Incident(long second, int subject) {}

  private static final class Cases {
    final TreeMap<Incident, Anomaly.Witness> witnesses =
        new TreeMap<>(
            Comparator.comparingLong(Incident::second).thenComparingInt(Incident::subject));
    final Map<Long, Long> firstMicrosBySecond = new TreeMap<>();
    long count;
  }

  private final Map<Rule, Cases> cases = new EnumMap<>(Rule.class);
  private final List<String> doubts = new ArrayList<>();

  /**
   * Adds one case.
   *
   * @param subject the key or node that it is about
   * @param text is called at once or never
   */
  void add(Rule rule, long timeMicros, int subject, Supplier<String> text) {
    add(rule, 1, timeMicros, subject, text);
  }

  /** Adds several cases that have one witness. */
  void add(Rule rule, long count, long timeMicros, int subject, Supplier<String> text) {
    Cases found = cases.computeIfAbsent(rule, unused -> new Cases());
    found.count += count;
    Incident incident = new Incident(TimeUnit.MICROSECONDS.toSeconds(timeMicros), subject);
    found.firstMicrosBySecond.merge(incident.second(), timeMicros, Math::min);
    boolean hasPlace =
        found.witnesses.size() < MAX_WITNESSES || found.witnesses.higherKey(incident) != null;
    if (hasPlace && !found.witnesses.containsKey(incident)) {
      found.witnesses.put(incident, new Anomaly.Witness(timeMicros, text.get()));
      if (found.witnesses.size() > MAX_WITNESSES) {
        found.witnesses.pollLastEntry();
      }
    }
  }

  /** Adds a reason why the run cannot be called valid. */
  void doubt(String sentence) {
    doubts.add(sentence);
  }

  /** Doubts a run in which something that it is there to try never happened. Returns the count. */
  Totals.Count require(Totals.Count count, String sentenceIfNone) {
    if (count.number() == 0) {
      doubt(sentenceIfNone);
    }
    return count;
  }

  List<Anomaly> anomalies() {
    List<Anomaly> anomalies = new ArrayList<>();
    cases.forEach(
        (rule, found) -> {
          List<Anomaly.Witness> byTime =
              found.witnesses.values().stream()
                  .sorted(Comparator.comparingLong(Anomaly.Witness::timeMicros))
                  .toList();
          List<Long> times = List.copyOf(found.firstMicrosBySecond.values());
          anomalies.add(new Anomaly(rule, found.count, byTime, times));
        });
    return List.copyOf(anomalies);
  }

  List<String> doubts() {
    return List.copyOf(doubts);
  }
}
