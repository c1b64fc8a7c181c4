package io.flotilla.testkit.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.node.launch.FreePorts;
import io.flotilla.testkit.EmbeddedCluster;
import io.flotilla.testkit.http.Page;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped configuration and alerts, and a cluster's metrics, in a real Prometheus. */
@Tag("compatibility")
class PrometheusTest {
  private static final Path SHIPPED = Path.of("../cli/src/dist/monitoring");

  @TempDir Path scratch;

  @Test
  void everyAlertFiresWhenItShouldAndNotBefore() throws Exception {
    Path cases = Path.of("src/test/prometheus/alerts-test.yml");

    assertThat(promtool().run("test rules " + cases)).contains("SUCCESS");
    Pattern.compile("alert: (\\w+)")
        .matcher(Files.readString(SHIPPED.resolve("alerts.yml")))
        .results()
        .forEach(
            alert -> assertThat(cases).content().contains("alertname: " + alert.group(1) + "\n"));
  }

  @Test
  void prometheusScrapesAClusterAndNoticesADeadNode() throws Exception {
    String address = "127.0.0.1:" + FreePorts.row(1);
    try (EmbeddedCluster cluster = EmbeddedCluster.start(scratch.resolve("data"), 3, Map.of());
        Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrap()));
        Tool.Running prometheus = prometheus(cluster, address)) {
      Tool.kcat(cluster.bootstrap(), scratch).feed("a\nb\nc\n", "-P -t orders");
      admin
          .alterConsumerGroupOffsets(
              "say \"hi\"\\\n", Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(1)))
          .all()
          .get();

      awaitValue(address, "sum(up)", 3);
      awaitValue(address, "sum(flotilla_produced_records_total{topic='orders'})", 3);
      awaitValue(address, "sum(flotilla_group_lag_records{group='say \"hi\"\\\\\\n'})", 2);
      awaitValue(address, "absent(ALERTS)", 1);
      for (int id : cluster.nodeIds()) {
        promtool().feed(Page.get(cluster.httpAddress(id), "/metrics").text(), "check metrics");
      }

      cluster.halt(3);
      awaitValue(
          address,
          "count(ALERTS{alertname=~'Flotilla(NodeDown|NodeUnreachable|UnderReplicated)'})",
          4);
      awaitValue(address, "sum(flotilla_group_lag_records)", 2);
      assertThat(Page.get(address, "/api/v1/rules").text()).doesNotContain("\"health\":\"err\"");
      prometheus.stop();
    }
  }

  private Tool promtool() {
    return new Tool(List.of("promtool"), scratch);
  }

  private Tool.Running prometheus(EmbeddedCluster cluster, String address) throws IOException {
    String config = Files.readString(SHIPPED.resolve("prometheus.yml")).replace("15s", "1s");
    for (int id : cluster.nodeIds()) {
      config = config.replace("localhost:" + (9291 + id), cluster.httpAddress(id));
    }
    Files.copy(SHIPPED.resolve("alerts.yml"), scratch.resolve("alerts.yml"));
    List<String> command =
        List.of(
            "prometheus",
            "--config.file=" + Files.writeString(scratch.resolve("prometheus.yml"), config),
            "--storage.tsdb.path=" + scratch.resolve("tsdb"));
    return new Tool(command, scratch).start("", "--web.listen-address=" + address);
  }

  private static void awaitValue(String address, String query, int value) {
    await(query)
        .atMost(Duration.ofSeconds(40))
        .ignoreException(UncheckedIOException.class)
        .untilAsserted(
            () ->
                assertThat(
                        Page.get(address, "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
                            .text())
                    .contains(",\"" + value + "\"]"));
  }
}
