package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.launch.LocalCluster;
import io.flotilla.testkit.ProcessCluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.apache.kafka.common.requests.ListOffsetsResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Prints what a node's restart, lookups, heap and producers' latency come to as its logs grow, and
 * while they are compacted. It needs Linux, and runs only when it is named: see CONTRIBUTING.md.
 */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class GrowthMeasurement {
  private static final String BIG = "big";
  private static final String PACED = "paced";
  private static final int PARTITIONS = 3;
  private static final int RECORD_BYTES = 1000;
  private static final int LOOKUPS = 500;
  private static final int PASSES = 3;
  private static final int PACED_SECONDS = 4;

  private final Random random = new Random(1);
  private final long firstMillis = System.currentTimeMillis() - Duration.ofDays(1).toMillis();
  private ProcessCluster cluster;
  private LocalCluster nodes;
  private long records;

  @BeforeEach
  void start(@TempDir Path directory) throws Exception {
    cluster = ProcessCluster.start(directory, 3, Map.of("log.cleaner.backoff.ms", "1000"));
    nodes = new LocalCluster(directory);
    Topics.create(cluster, PACED, PARTITIONS);
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void asTheLogsGrow() throws Exception {
    Topics.create(cluster, BIG, PARTITIONS);
    for (String size : System.getProperty("megabytes", "1000,10000").split(",")) {
      write(Long.parseLong(size) * 1_000_000 / RECORD_BYTES - records);
      System.out.printf("%s MB on each node%n", size);
      System.out.printf("  live heap: %d KiB%n", ChurnMeasurement.liveHeapBytes(pid(1)) >> 10);
      measureBackfill();
      measureLookups();
      measureRestarts();
    }
  }

  /** Record n is in partition n modulo their number, and its timestamp rises with its offset. */
  private void write(long count) {
    byte[] value = new byte[RECORD_BYTES];
    random.nextBytes(value);
    Loads.bulk(
        cluster,
        records,
        records + count,
        n ->
            new ProducerRecord<>(
                BIG, (int) (n % PARTITIONS), firstMillis + n / PARTITIONS, null, value));
    records += count;
  }

  private void measureBackfill() throws Exception {
    Loads.paced(cluster, PACED, 3 * PACED_SECONDS);
    for (int pass = 0; pass < PASSES; pass++) {
      System.out.printf("  paced, alone: %s%n", Loads.paced(cluster, PACED, PACED_SECONDS));
      evictFromPageCache();
      try (Backfill backfill = new Backfill(cluster, BIG)) {
        Timings beside = Loads.paced(cluster, PACED, PACED_SECONDS);
        System.out.printf("  paced, beside a consumer at %s MB/s: %s%n", backfill.finish(), beside);
      }
    }
  }

  private void measureLookups() throws Exception {
    TopicPartition partition = new TopicPartition(BIG, 0);
    System.out.printf(
        "  lookup by offset: %s%n",
        lookUp(
            offset ->
                FetchRequest.Builder.forConsumer(
                        (short) 12,
                        0,
                        1,
                        Map.of(
                            partition,
                            new FetchRequest.PartitionData(
                                Uuid.ZERO_UUID, offset, -1, 1, Optional.empty())))
                    .build(),
            (reply, offset) -> {
              var data = ((FetchResponse) reply).data().responses().get(0).partitions().get(0);
              var batch = FetchResponse.recordsOrFail(data).batches().iterator().next();
              assertThat(offset).isBetween(batch.baseOffset(), batch.lastOffset());
            }));
    System.out.printf(
        "  lookup by time: %s%n",
        lookUp(
            offset ->
                ListOffsetsRequest.Builder.forConsumer(true, IsolationLevel.READ_UNCOMMITTED)
                    .setTargetTimes(
                        List.of(
                            new ListOffsetsTopic()
                                .setName(BIG)
                                .setPartitions(
                                    List.of(
                                        new ListOffsetsPartition()
                                            .setTimestamp(firstMillis + offset)))))
                    .build(),
            (reply, offset) ->
                assertThat(
                        ((ListOffsetsResponse) reply).topics().get(0).partitions().get(0).offset())
                    .isEqualTo(offset)));
  }

  /**
   * The first pass warms the code. The second counts, and finds nothing in the page cache at first.
   */
  private Timings lookUp(
      LongFunction<AbstractRequest> request, ObjLongConsumer<AbstractResponse> check)
      throws Exception {
    long[] nanos = new long[LOOKUPS];
    try (Wire wire = new Wire(cluster.address(Topics.replicas(cluster, BIG).get(0)))) {
      for (int i = 0; i < 2 * LOOKUPS; i++) {
        if (i == LOOKUPS) {
          evictFromPageCache();
        }
        long offset = random.nextLong(records / PARTITIONS);
        long start = System.nanoTime();
        AbstractResponse reply = wire.receive(wire.send(request.apply(offset)));
        nanos[i % LOOKUPS] = System.nanoTime() - start;
        check.accept(reply, offset);
      }
    }
    return new Timings(nanos);
  }

  /** Each kill comes straight after a burst of writes, so that there is a journal to replay. */
  private void measureRestarts() throws IOException {
    for (int[] killed : new int[][] {{1}, {2}, {3}, {1, 2, 3}}) {
      write(100_000);
      cluster.kill(killed);
      long start = System.nanoTime();
      cluster.startStopped();
      System.out.printf(
          "  %d killed, and serving again after %d ms%n",
          killed.length, (System.nanoTime() - start) / 1_000_000);
      Topics.awaitSettled(cluster, BIG);
    }
    Topics.awaitSettled(cluster, PACED);
  }

  @Test
  void whileMoreKeysThanFitInTheHeapAreCompacted() throws Exception {
    int keys = Integer.getInteger("keys", 3_000_000);
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrap()))) {
      admin
          .createTopics(
              List.of(
                  new NewTopic(BIG, 1, (short) 3)
                      .configs(
                          Map.of("segment.bytes", "134217728", "min.cleanable.dirty.ratio", "0"))))
          .all()
          .get();
      Loads.bulk(
          cluster,
          0,
          keys * 3L / 2,
          n ->
              new ProducerRecord<>(
                  BIG, ByteBuffer.allocate(200).putLong(n % keys).array(), new byte[8]));
      Loads.paced(cluster, PACED, 3 * PACED_SECONDS);
      for (int pass = 0; pass < PASSES; pass++) {
        System.out.printf("paced, alone: %s%n", Loads.paced(cluster, PACED, PACED_SECONDS));
      }
      long before = bytesOfBig(admin);
      long start = System.nanoTime();
      var compact =
          Stream.of(
                  new ConfigEntry("cleanup.policy", "compact"), new ConfigEntry("segment.ms", "1"))
              .map(it -> new AlterConfigOp(it, AlterConfigOp.OpType.SET))
              .toList();
      admin
          .incrementalAlterConfigs(
              Map.of(new ConfigResource(ConfigResource.Type.TOPIC, BIG), compact))
          .all()
          .get();
      while (bytesOfBig(admin) > before * 0.67) {
        System.out.printf(
            "paced, during compaction: %s%n", Loads.paced(cluster, PACED, PACED_SECONDS));
      }
      System.out.printf(
          "%d keys of 200 B: from %d MB to %d MB on each node in %d s%n",
          keys,
          before / 3_000_000,
          bytesOfBig(admin) / 3_000_000,
          TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
    }
  }

  /** On all nodes together. */
  private long bytesOfBig(Admin admin) throws Exception {
    return admin.describeLogDirs(cluster.nodeIds()).allDescriptions().get().values().stream()
        .flatMap(directories -> directories.values().stream())
        .mapToLong(directory -> directory.replicaInfos().get(new TopicPartition(BIG, 0)).size())
        .sum();
  }

  private void evictFromPageCache() throws Exception {
    for (int id : cluster.nodeIds()) {
      String logs = nodes.node(id).dataDirectory().resolve("logs").toString();
      Process find =
          new ProcessBuilder(
                  "find",
                  logs,
                  "-type",
                  "f",
                  "-exec",
                  "dd",
                  "if={}",
                  "iflag=nocache",
                  "count=0",
                  "status=none",
                  ";")
              .start();
      assertThat(find.waitFor()).isZero();
    }
  }

  private String pid(int id) {
    return Long.toString(nodes.node(id).process().orElseThrow().pid());
  }
}
