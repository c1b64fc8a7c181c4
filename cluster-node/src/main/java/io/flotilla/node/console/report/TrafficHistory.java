package io.flotilla.node.console.report;

import io.flotilla.log.Distribution;
import io.flotilla.node.console.call.Calls;
import io.flotilla.node.traffic.TrafficTotals;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The last few minutes of every node's throughput and latency. A sample is taken only when a
 * browser asks, so there are gaps where none was open. Owned by the console's worker.
 */
public final class TrafficHistory {
  private static final Duration KEPT = Duration.ofMinutes(5);

  /** An average over longer than this would pass for the present. */
  private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(10);

  private final Sources sources;
  private final long run = ThreadLocalRandom.current().nextLong();
  private final Recent<Deque<Sample>> sampling;
  private final Deque<Sample> samples = new ArrayDeque<>();
  private final Map<Integer, Reading> lastReadings = new HashMap<>();

  /** The oldest first. */
  public record Samples(List<Sample> samples) {}

  /**
   * The rates of the nodes that answered both then and shortly before.
   *
   * @param total null if a live node is not among them, since a sum without it would show a dip
   */
  record Sample(long time, @Nullable Rates total, List<NodeRates> nodes) {}

  record NodeRates(int node, Rates rates) {}

  /** A node's counters. They and its clock compare only with those of the same run of that node. */
  record Reading(long run, long nanos, TrafficTotals totals, Distribution latency) {}

  public TrafficHistory(Sources sources, Calls calls) {
    this.sources = sources;
    Calls.Call<String, Reading> readings =
        calls.define(
            Calls.Kind.TRAFFIC,
            String.class,
            Reading.class,
            none -> CompletableFuture.completedFuture(readHere()));
    sampling = new Recent<>(() -> readings.askAll("").thenApply(this::add));
  }

  /** Takes a sample, and gives those that are later than a time. */
  public CompletableFuture<Samples> after(long timeMillis) {
    return sampling
        .get()
        .thenApply(all -> new Samples(all.stream().filter(it -> it.time() > timeMillis).toList()));
  }

  private Reading readHere() {
    return new Reading(
        run, System.nanoTime(), sources.traffic().totals(), sources.traffic().produceLatency());
  }

  private Deque<Sample> add(Map<Integer, Reading> readings) {
    long nowMillis = sources.clock().millis();
    Sample sample =
        sampleOf(nowMillis, lastReadings, readings, sources.cluster().liveNodes().size());
    // A node that misses one sample has that time counted in its next.
    lastReadings.putAll(readings);
    samples.removeIf(it -> it.time() < nowMillis - KEPT.toMillis() || it.time() >= nowMillis);
    if (!sample.nodes().isEmpty()) {
      samples.add(sample);
    }
    return samples;
  }

  static Sample sampleOf(
      long timeMillis, Map<Integer, Reading> earlier, Map<Integer, Reading> latest, int liveNodes) {
    List<NodeRates> nodes = new ArrayList<>();
    List<Flow> flows = new ArrayList<>();
    latest.forEach(
        (node, now) -> {
          Reading before = earlier.get(node);
          if (before != null
              && before.run() == now.run()
              && now.nanos() - before.nanos() <= LONGEST_INTERVAL.toNanos()) {
            Flow flow = Flow.between(before, now);
            flows.add(flow);
            nodes.add(new NodeRates(node, flow.rates()));
          }
        });
    Rates total = flows.stream().reduce(Flow::plus).map(Flow::rates).orElse(null);
    return new Sample(timeMillis, flows.size() < liveNodes ? null : total, nodes);
  }

  /** For each second. The latencies are null if nothing was produced. */
  record Rates(
      double recordsIn,
      double recordsOut,
      double bytesIn,
      double bytesOut,
      @Nullable Double medianMillis,
      @Nullable Double p99Millis) {}

  /** Rates that can still be added up, which percentiles cannot. */
  private record Flow(
      double recordsIn, double recordsOut, double bytesIn, double bytesOut, Distribution latency) {
    static Flow between(Reading before, Reading now) {
      double seconds = Math.max(1, now.nanos() - before.nanos()) / 1e9;
      return new Flow(
          (now.totals().recordsIn() - before.totals().recordsIn()) / seconds,
          (now.totals().recordsOut() - before.totals().recordsOut()) / seconds,
          (now.totals().bytesIn() - before.totals().bytesIn()) / seconds,
          (now.totals().bytesOut() - before.totals().bytesOut()) / seconds,
          now.latency().minus(before.latency()));
    }

    Flow plus(Flow other) {
      return new Flow(
          recordsIn + other.recordsIn,
          recordsOut + other.recordsOut,
          bytesIn + other.bytesIn,
          bytesOut + other.bytesOut,
          latency.plus(other.latency));
    }

    Rates rates() {
      return new Rates(recordsIn, recordsOut, bytesIn, bytesOut, millisAt(0.5), millisAt(0.99));
    }

    private @Nullable Double millisAt(double quantile) {
      OptionalDouble nanos = latency.quantile(quantile);
      return nanos.isPresent() ? nanos.getAsDouble() / 1e6 : null;
    }
  }
}
