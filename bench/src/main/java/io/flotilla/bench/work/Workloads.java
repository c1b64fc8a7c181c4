package io.flotilla.bench.work;

import static io.flotilla.bench.work.Workload.Phase.COLD;
import static io.flotilla.bench.work.Workload.Phase.LAST;
import static io.flotilla.bench.work.Workload.Phase.STEADY;

import io.flotilla.bench.work.Shape.Content;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Every workload, in the order in which they run. */
public final class Workloads {
  private static final int KB = 1024;
  private static final Shape SMALL = Shape.of(3, 100);
  private static final Shape LARGE = Shape.of(3, KB);
  private static final Shape BULK = LARGE.with("batch.size", "262144");
  private static final Shape PACED = SMALL.pacedAt(10_000);

  /** Those that run when none is named. */
  public static final List<Workload> MAIN =
      List.of(
          new Workload(
              "start",
              COLD,
              "From launching empty nodes to a new topic's first write",
              Rest::firstWrite),
          new Workload(
              "cold",
              COLD,
              "end-to-end, in a cluster's first 30 s",
              stage -> Latency.untilConsumed(stage, PACED, Duration.ZERO, Duration.ofSeconds(30))),
          produce("small", "100 B records to 3 partitions, with the client's defaults", SMALL),
          produce("bulk", "1 KB records in 256 KB batches", BULK),
          produce("wide", "1 KB records to 96 partitions", Shape.of(96, KB)),
          produce(
              "many",
              "32 producers that each wait for every record, to 48 partitions",
              Shape.of(48, 100).from(32).oneAtATime()),
          produce(
              "single", "One producer that waits for every record", Shape.of(1, 100).oneAtATime()),
          produce("acks1", "1 KB records at acks=1", LARGE.with("acks", "1")),
          produce("acks0", "1 KB records at acks=0", LARGE.with("acks", "0")),
          new Workload(
              "paced",
              STEADY,
              "100 B records at 10,000 a second, until each is acknowledged",
              stage -> Latency.untilAcknowledged(stage, PACED)),
          new Workload(
              "end-to-end",
              STEADY,
              "The same, until a consumer has each",
              stage -> Latency.untilConsumed(stage, PACED, stage.leadIn(), stage.length())),
          new Workload(
              "consume",
              STEADY,
              "One consumer reads back a bulk load",
              stage -> Throughput.consume(stage, BULK, 100_000)),
          new Workload(
              "tail",
              STEADY,
              "Five groups follow a small load",
              stage -> Throughput.tail(stage, SMALL)),
          new Workload(
              "idle",
              LAST,
              "1,000 new partitions each take a write, and then rest",
              stage -> Rest.idle(stage, 1_000)),
          new Workload(
              "freeze",
              LAST,
              "From SIGSTOP of a leader until another node names a new one",
              Outages::freeze),
          new Workload(
              "failover",
              LAST,
              "kill -9 of a leader, under 1,000 writes a second",
              stage -> Outages.kill(stage, 1)),
          new Workload(
              "failover-1000",
              LAST,
              "The same, with 1,000 partitions",
              stage -> Outages.kill(stage, 1_000)),
          new Workload(
              "rolling",
              LAST,
              "Each node restarts in turn, under the same load on 12 partitions",
              Outages::rollingRestart));

  /** Shapes that look for cliffs. */
  public static final List<Workload> MORE =
      List.of(
          produce("tiny", "10 B records", Shape.of(3, 10)),
          produce("huge", "900 KB records", Shape.of(3, 900 * KB)),
          codec("gzip"),
          codec("snappy"),
          codec("lz4"),
          codec("zstd"),
          produce("keyed", "100 B records with keys and headers", SMALL.holding(Content.KEYED)),
          new Workload(
              "consume-small",
              STEADY,
              "One consumer reads back 100 B records",
              stage -> Throughput.consume(stage, SMALL.with("batch.size", "262144"), 500_000)),
          new Workload(
              "librdkafka",
              STEADY,
              "kcat, which must be installed, sends lines of 100 B",
              stage -> Throughput.kcat(stage, 100, 250_000)),
          new Workload(
              "connections",
              LAST,
              "334 producers that each wait for every record, on 1,002 connections",
              stage ->
                  Throughput.produce(
                      stage, Shape.of(48, 100).from(334).oneAtATime(), stage.length())),
          new Workload(
              "overload",
              LAST,
              "Four small loads at once, for a minute",
              stage -> Throughput.produce(stage, SMALL.from(4), Duration.ofMinutes(1))),
          new Workload(
              "idle-3000", LAST, "idle, with 3,000 partitions", stage -> Rest.idle(stage, 3_000)),
          new Workload(
              "catch-up",
              LAST,
              "A node that missed 400 MB gets back in sync, under 20 MB/s",
              stage -> Outages.catchUp(stage, BULK.pacedAt(20_000), 400_000)));

  private Workloads() {}

  public static List<Workload> all() {
    return Stream.concat(MAIN.stream(), MORE.stream()).toList();
  }

  private static Workload produce(String name, String description, Shape shape) {
    return new Workload(
        name, STEADY, description, stage -> Throughput.produce(stage, shape, stage.length()));
  }

  private static Workload codec(String name) {
    return produce(
        name,
        "1 KB of text, compressed",
        LARGE.holding(Content.TEXT).with("compression.type", name));
  }
}
