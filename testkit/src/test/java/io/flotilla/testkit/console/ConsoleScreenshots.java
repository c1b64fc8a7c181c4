package io.flotilla.testkit.console;

import static org.awaitility.Awaitility.await;

import io.flotilla.client.ClientOptions;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.NewTopic;
import io.flotilla.client.Producer;
import io.flotilla.client.TopicPartition;
import io.flotilla.testkit.ProcessCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Takes a picture of each page, light, dark and narrow, while a small shop runs on three nodes.
 * They are left in target/screenshots.
 */
class ConsoleScreenshots {
  private static final Path FOLDER = Path.of("target", "screenshots");

  private final ScheduledExecutorService traffic = Executors.newScheduledThreadPool(3);
  private final Random random = new Random(1);

  @Test
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void takeThem(@TempDir Path directory) throws IOException {
    try (ProcessCluster cluster = ProcessCluster.start(directory, 3, Map.of());
        Browser browser = new Browser()) {
      String node = cluster.httpAddress(1);
      try (FlotillaClient client =
          FlotillaClient.connect(
              ClientOptions.of(cluster.grpcBootstrap())
                  .withClientId("shop-7")
                  .withConnectTimeout(Duration.ofMinutes(1)))) {
        openShop(client);
        visit(browser, node, "#/topics", 0, "topics");
        visit(browser, node, "#/topic?name=orders", 0, "topic");
        visit(browser, node, "#/topic/settings?name=orders", 0, "settings");
        visit(browser, node, "#/topic/records?name=payments&offset=0", 0, "records");
        visit(browser, node, "#/groups", 8, "groups");
        visit(browser, node, "#/group?id=billing", 30, "group");
        visit(browser, node, "", 50, "overview");
        cluster.kill(3);
        browser.awaitText(".node.down", "Node 3");
        watch(3);
        shoot(browser, "node-down");
        traffic.shutdown();
      }
      cluster.kill(1);
      browser.awaitText("#outage", "does not answer");
      shoot(browser, "no-answer");
    }
  }

  private void openShop(FlotillaClient client) {
    Shop shop = new Shop(client);
    client
        .admin()
        .createTopic(
            NewTopic.named("orders").withPartitions(12).withSetting("retention.bytes", "500000"));
    shop.topic("payments", 6);
    shop.topic("page-views", 24);
    shop.write(
        NewRecord.of("payments", order(0))
            .withKey("customer-17")
            .withHeader("trace-id", "4bf92f3577b34da6"),
        NewRecord.of("payments", "Refund of order 1042 was approved.").withKey("customer-3"),
        NewRecord.of("payments", new byte[] {8, (byte) 0x96, 1, 18, 4, 'v', 'i', 's', 'a'}),
        NewRecord.of("payments", (byte[]) null).withKey("customer-9"));
    shop.fill("page-views", 900);
    shop.commit("nightly-export", "page-views", 120);
    client.admin().deleteRecords(new TopicPartition("page-views", 0), 300);
    Producer producer = client.producer();
    traffic.scheduleAtFixedRate(
        () -> {
          int count = (int) (100 + 30 * Math.sin(System.nanoTime() / 6e9)) + random.nextInt(20);
          for (int i = 0; i < count; i++) {
            String topic = i % 5 == 0 ? "payments" : "orders";
            producer.sendAsync(
                NewRecord.of(topic, order(i)).withKey("customer-" + random.nextInt(500)));
          }
        },
        0,
        100,
        TimeUnit.MILLISECONDS);
    read(client, "billing", "orders", 60);
    read(client, "fraud-check", "payments", 5_000);
  }

  private void read(FlotillaClient client, String group, String topic, int recordsAtATime) {
    Consumer consumer =
        client.consumer(ConsumerOptions.inGroup(group).withMaxPollRecords(recordsAtATime));
    consumer.subscribe(topic);
    traffic.scheduleAtFixedRate(
        () -> {
          consumer.poll(Duration.ZERO);
          consumer.commitAsync();
        },
        0,
        100,
        TimeUnit.MILLISECONDS);
  }

  private String order(int number) {
    return "{\"order\":%d,\"total\":{\"cents\":%d,\"currency\":\"EUR\"},\"paid\":true}"
        .formatted(9007199254740993L + number, random.nextInt(20_000));
  }

  private static void visit(Browser browser, String node, String page, int seconds, String name)
      throws IOException {
    browser.open(node, page);
    browser.find("tbody tr, .record");
    browser.run("document.querySelector('summary')?.click()");
    watch(seconds);
    shoot(browser, name);
  }

  /** Lets the charts fill. */
  private static void watch(int seconds) {
    await()
        .during(Duration.ofSeconds(seconds))
        .atMost(Duration.ofSeconds(seconds + 10L))
        .until(() -> true);
  }

  private static void shoot(Browser browser, String name) throws IOException {
    for (String scheme : List.of("light", "dark")) {
      browser.prefer(scheme);
      browser.find(":root[data-theme=" + scheme + "]");
      browser.screenshot(FOLDER.resolve(name + "-" + scheme + ".png"));
    }
    browser.resize(390, 1700, 1);
    browser.screenshot(FOLDER.resolve(name + "-narrow.png"));
    browser.resize(1280, 900, 1);
  }
}
