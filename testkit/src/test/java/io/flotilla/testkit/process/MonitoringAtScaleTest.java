package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.testkit.ProcessCluster;
import io.flotilla.testkit.http.Page;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The logs and the metrics of 1,000 partitions and 200 groups, through a node's death. It prints
 * the times of the scrapes; with -DscrapeMillis=200, on a quiet machine, it holds each median to
 * that.
 */
@Tag("compatibility")
class MonitoringAtScaleTest {
  private static final int PARTITIONS = 1_000;
  private static final int GROUPS = 200;
  private static final int PARTITIONS_PER_GROUP = 20;
  private static final int SCRAPES = 15;

  @Test
  void theLogsStayShortAndEachLagComesFromOneNode(@TempDir Path directory) throws Exception {
    try (ProcessCluster cluster = ProcessCluster.start(directory, 3, Map.of())) {
      create(cluster);
      fallBehind(cluster);
      measure(cluster, List.of(1, 2, 3));
      long linesBefore = cluster.log(1).lines().count() + cluster.log(2).lines().count();
      long takenBefore = takenOver(cluster);
      long ledByThree =
          Math.round(Page.get(cluster.httpAddress(3), "/metrics").sum("flotilla_leaders"));

      cluster.kill(3);
      measure(cluster, List.of(1, 2));

      await()
          .untilAsserted(
              () ->
                  assertThat(takenOver(cluster) - takenBefore).isGreaterThanOrEqualTo(ledByThree));
      String logs = cluster.log(1) + cluster.log(2);
      System.out.println(logs);
      assertThat(logs.lines().count() - linesBefore).isLessThan(60);
      assertThat(logs.lines()).allMatch(line -> line.length() < 500);
    }
  }

  private static void create(ProcessCluster cluster) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrap()))) {
      admin.createTopics(List.of(new NewTopic("wide", PARTITIONS, (short) 3))).all().get();
    }
  }

  /** Each partition gets a record that no group has read, so each lag needs a timestamp. */
  private static void fallBehind(ProcessCluster cluster) throws Exception {
    Map<String, Object> config = Map.of("bootstrap.servers", cluster.bootstrap());
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      IntStream.range(0, 5 * PARTITIONS)
          .forEach(
              i -> producer.send(new ProducerRecord<>("wide", i % PARTITIONS, null, "record")));
    }
    try (Admin admin = Admin.create(config)) {
      for (int group = 0; group < GROUPS; group++) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (int i = group * PARTITIONS_PER_GROUP; offsets.size() < PARTITIONS_PER_GROUP; i++) {
          offsets.put(
              new TopicPartition("wide", i % PARTITIONS), new OffsetAndMetadata(i / PARTITIONS));
        }
        admin.alterConsumerGroupOffsets("group-" + group, offsets).all().get();
      }
    }
  }

  private static void measure(ProcessCluster cluster, List<Integer> nodes) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () -> scrapeWithNoLagTwice(cluster, nodes),
            all ->
                all.sum("flotilla_partition_in_sync_replicas", "wide") == PARTITIONS * nodes.size()
                    && all.values("flotilla_group_lag_seconds").size()
                        == GROUPS * PARTITIONS_PER_GROUP);
    String address = cluster.httpAddress(nodes.get(0));
    List<Long> millis = new ArrayList<>();
    Page page = null;
    while (millis.size() < SCRAPES) {
      long start = System.nanoTime();
      page = Page.get(address, "/metrics");
      millis.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }
    System.out.printf(
        "%d nodes, %d series, %d bytes; scrapes in ms: %s%n",
        nodes.size(), page.text().lines().count(), page.text().length(), millis);
    Collections.sort(millis);
    assertThat(millis.get(SCRAPES / 2)).isLessThan(Long.getLong("scrapeMillis", 2_000));
  }

  /** A group may move between two nodes' scrapes, but not in each of two rounds. */
  private static Page scrapeWithNoLagTwice(ProcessCluster cluster, List<Integer> nodes) {
    Set<String> repeated = repeatedLags(Page.metricsOf(nodes.stream().map(cluster::httpAddress)));
    Page again = Page.metricsOf(nodes.stream().map(cluster::httpAddress));
    repeated.retainAll(repeatedLags(again));
    assertThat(repeated).as("series that come from two nodes").isEmpty();
    return again;
  }

  private static Set<String> repeatedLags(Page page) {
    Set<String> seen = new HashSet<>();
    return page.text()
        .lines()
        .filter(line -> line.startsWith("flotilla_group_lag_records{"))
        .map(line -> line.substring(0, line.lastIndexOf(' ')))
        .filter(series -> !seen.add(series))
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** How many partitions the logs report as taken over from node 3, by name or by number. */
  private static long takenOver(ProcessCluster cluster) {
    Pattern mention = Pattern.compile("(?:wide|offsets)-\\d+|(\\d+) more");
    return (cluster.log(1) + cluster.log(2))
        .lines()
        .filter(line -> line.contains("elected this node, after node 3"))
        .flatMap(line -> mention.matcher(line).results())
        .mapToLong(it -> it.group(1) == null ? 1 : Long.parseLong(it.group(1)))
        .sum();
  }
}
