package io.flotilla.testkit.console;

import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Producer;
import io.flotilla.client.TopicPartition;
import io.flotilla.testkit.ProcessCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times each page on three nodes with 1,000 partitions and 200 groups, from the start of its
 * navigation to the first frame with its rows. Nothing is cached, in the browser or on the nodes. A
 * node is frozen just before each load, while the others still take it for live.
 */
class ConsoleMeasurement {
  private static final int TOPICS = 50;
  private static final int PARTITIONS = 20;
  private static final int GROUPS = 200;
  private static final int LOADS = 3;

  /** Longer than a node shares a report between requests. */
  private static final Duration PAUSE = Duration.ofMillis(600);

  private interface Load {
    String of(String page) throws InterruptedException;
  }

  private static final String MILLIS_UNTIL_DRAWN =
      """
      return new Promise((drawn) => {
        const look = () => document.querySelector("tbody tr, .record")
          ? setTimeout(() => drawn(performance.now()))
          : requestAnimationFrame(look);
        requestAnimationFrame(look);
      })
      """;

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void loadEachPage(@TempDir Path directory) throws InterruptedException {
    try (ProcessCluster cluster = ProcessCluster.start(directory, 3, Map.of());
        Browser browser = new Browser()) {
      List<String> pages;
      try (FlotillaClient client = FlotillaClient.connect(cluster.grpcBootstrap())) {
        populate(client);
        pages = pagesServedWithoutNode3(client);
      }
      String address = cluster.httpAddress(1);
      measure("three nodes", pages, page -> load(browser, address, page, () -> {}));
      measure(
          "one frozen",
          pages,
          page -> {
            String outcome = load(browser, address, page, () -> cluster.pause(3));
            cluster.resume(3);
            browser.awaitText("#pulse", "Healthy");
            return outcome;
          });
      cluster.kill(3);
      browser.open(cluster.httpAddress(1), "");
      browser.awaitText(".health", "Node 3");
      browser.awaitCount(".map .leaderless", 0);
      measure("one killed", pages, page -> load(browser, address, page, () -> {}));
    }
  }

  /** Every group is behind in every partition of its topic, each at an offset of its own. */
  private static void populate(FlotillaClient client) {
    try (Producer producer = client.producer()) {
      for (int topic = 0; topic < TOPICS; topic++) {
        new Shop(client).topic("topic-" + topic, PARTITIONS);
        for (int i = 0; i < 60 * PARTITIONS; i++) {
          producer.sendAsync(
              NewRecord.of("topic-" + topic, "{\"n\":" + i + "}").withPartition(i % PARTITIONS));
        }
      }
    }
    for (int group = 0; group < GROUPS; group++) {
      Map<TopicPartition, Long> offsets = new HashMap<>();
      for (int partition = 0; partition < PARTITIONS; partition++) {
        offsets.put(new TopicPartition("topic-" + group % TOPICS, partition), 10L + group / TOPICS);
      }
      client.admin().resetOffsets("group-" + group, offsets);
    }
  }

  /** The records and the group that only a frozen node could tell of have no page to time. */
  private static List<String> pagesServedWithoutNode3(FlotillaClient client) {
    int partition =
        IntStream.range(0, PARTITIONS)
            .filter(
                it ->
                    client.admin().topic("topic-7").partitions().get(it).leader().orElseThrow()
                        != 3)
            .findFirst()
            .orElseThrow();
    String group =
        IntStream.range(0, GROUPS)
            .mapToObj(it -> "group-" + it)
            .filter(it -> client.admin().group(it).coordinator() != 3)
            .findFirst()
            .orElseThrow();
    return List.of(
        "#/",
        "#/topics",
        "#/topic?name=topic-7",
        "#/topic/records?name=topic-7&partition=" + partition,
        "#/groups",
        "#/group?id=" + group);
  }

  private static void measure(String label, List<String> pages, Load load)
      throws InterruptedException {
    for (String page : pages) {
      List<String> outcomes = new ArrayList<>();
      for (int i = 0; i < LOADS; i++) {
        outcomes.add(load.of(page));
      }
      System.out.println(label + ", " + page + ": " + outcomes);
    }
  }

  private static String load(Browser browser, String address, String page, Runnable justBefore)
      throws InterruptedException {
    browser.open(address, "#/none");
    Thread.sleep(PAUSE.toMillis());
    justBefore.run();
    browser.open(address, page);
    long millis = ((Number) browser.run(MILLIS_UNTIL_DRAWN)).longValue();
    boolean hasGaps =
        String.join(" ", browser.texts("main")).matches(".*(unknown|at least|may be missing).*");
    return millis + (hasGaps ? " ms with gaps in the lag" : " ms");
  }
}
