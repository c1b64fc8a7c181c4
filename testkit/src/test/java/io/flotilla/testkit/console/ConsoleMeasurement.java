package io.flotilla.testkit.console;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times each page on three nodes with 1,000 partitions and 200 groups, from the start of its
 * navigation to the first frame with its rows. Nothing is cached, in the browser or on the nodes.
 */
class ConsoleMeasurement {
  private static final int TOPICS = 50;
  private static final int PARTITIONS = 20;
  private static final int GROUPS = 200;
  private static final int LOADS = 5;

  /** Longer than a node shares a report between requests. */
  private static final Duration PAUSE = Duration.ofMillis(600);

  private static final List<String> PAGES =
      List.of(
          "#/",
          "#/topics",
          "#/topic?name=topic-7",
          "#/topic/records?name=topic-7",
          "#/groups",
          "#/group?id=group-7");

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
  void loadEachPage(@TempDir Path directory) {
    try (ProcessCluster cluster = ProcessCluster.start(directory, 3, Map.of());
        Browser browser = new Browser()) {
      try (FlotillaClient client = FlotillaClient.connect(cluster.grpcBootstrap())) {
        populate(client);
      }
      measure("three nodes", browser, cluster.httpAddress(1));
      cluster.kill(3);
      browser.open(cluster.httpAddress(1), "");
      browser.awaitText(".health", "Node 3");
      browser.awaitCount(".map .leaderless", 0);
      measure("one killed", browser, cluster.httpAddress(1));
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

  private static void measure(String label, Browser browser, String address) {
    for (String page : PAGES) {
      List<Long> millis = new ArrayList<>();
      for (int load = 0; load < LOADS; load++) {
        browser.open(address, "#/none");
        Browser.eventually().during(PAUSE).until(() -> true);
        browser.open(address, page);
        millis.add(((Number) browser.run(MILLIS_UNTIL_DRAWN)).longValue());
        assertThat(browser.texts(".notice")).as(page).isEmpty();
      }
      System.out.println(label + ", " + page + ": " + millis + " ms");
    }
  }
}
