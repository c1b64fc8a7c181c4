package io.flotilla.node.metrics;

import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.HostStatistics;
import io.flotilla.log.LogId;
import io.flotilla.log.ReplicaStatus;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.health.Health;
import io.flotilla.node.http.Handler;
import io.flotilla.node.http.Request;
import io.flotilla.node.http.Response;
import io.flotilla.node.lag.Lags;
import io.flotilla.node.lag.PartitionLag;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metrics.Sheet.Family;
import io.flotilla.node.traffic.Traffic;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Answers a scrape in Prometheus's text format. Owned by the HTTP worker. */
public final class MetricsPage implements Handler {
  /** A disk may hang, so it is asked on a thread that nothing else needs. */
  private static final Executor DISK_WAITER =
      task -> {
        Thread thread = new Thread(task, "flotilla-metrics-disks");
        thread.setDaemon(true);
        thread.start();
      };

  private final Health health;
  private final Cluster cluster;
  private final Groups groups;
  private final LogHost host;
  private final Traffic traffic;
  private final Executor worker;
  private final Sampler<List<PartitionLag>> lag;
  private final Sampler<Map<LogId, ReplicaStatus>> replicas;
  private final Sampler<List<DirectoryStatus>> disks;
  private final Map<String, Sampler<?>> samplers;
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  public MetricsPage(
      Health health,
      Cluster cluster,
      Groups groups,
      Lags lags,
      LogHost host,
      Traffic traffic,
      Executor worker) {
    this.health = health;
    this.cluster = cluster;
    this.groups = groups;
    this.host = host;
    this.traffic = traffic;
    this.worker = worker;
    lag = new Sampler<>(lags::ofGroupsHere, System::nanoTime);
    replicas = new Sampler<>(host::replicaStatuses, System::nanoTime);
    disks = new Sampler<>(() -> cluster.directories(DISK_WAITER), System::nanoTime);
    samplers = Map.of("lag", lag, "replicas", replicas, "disks", disks);
    JvmMetrics.bindTo(registry);
    MultiCollector own = () -> sheet().toSnapshots();
    registry.getPrometheusRegistry().register(own);
  }

  @Override
  public CompletableFuture<Response> handle(Request request) {
    return CompletableFuture.allOf(
            samplers.values().stream().map(Sampler::refresh).toArray(CompletableFuture<?>[]::new))
        .thenApplyAsync(sampled -> render(), worker);
  }

  private Response render() {
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    try {
      registry.scrape(page, EarlyPage.CONTENT_TYPE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Response.of(200, EarlyPage.CONTENT_TYPE, page.toByteArray());
  }

  private Sheet sheet() {
    Sheet sheet = new Sheet();
    sheet
        .gauge("node_ready", EarlyPage.READY_HELP)
        .add(
            Labels.of("node", Integer.toString(cluster.nodeId())),
            health.whyNotReady().isEmpty() ? 1 : 0);
    Family<Number> ages =
        sheet.gauge(
            "sample_age_seconds",
            "How long ago the figures of the lag, the replicas and the disks were asked for.");
    samplers.forEach(
        (source, it) -> ages.add(Labels.of("source", source), (double) it.age().toMillis() / 1000));
    HostStatistics statistics = host.statistics();
    TrafficMetrics.write(sheet, traffic, cluster);
    PartitionMetrics.write(sheet, cluster, replicas.value().orElse(Map.of()));
    HostMetrics.writeReplicas(sheet, statistics);
    replicas.value().ifPresent(it -> HostMetrics.writeDamage(sheet, it.values()));
    HostMetrics.writeSyncs(sheet, statistics.syncs());
    disks.value().ifPresent(it -> HostMetrics.writeDisks(sheet, it, cluster.image()));
    lag.value().ifPresent(it -> LagMetrics.write(sheet, stillOurs(it)));
    return sheet;
  }

  /** An older sample may have a deleted topic, or a group that another node now reports. */
  private List<PartitionLag> stillOurs(List<PartitionLag> rows) {
    MetadataImage image = cluster.image();
    Map<String, Boolean> coordinated = new HashMap<>();
    return rows.stream()
        .filter(row -> row.position().partition().findIn(image) != null)
        .filter(row -> coordinated.computeIfAbsent(row.position().groupId(), this::coordinates))
        .toList();
  }

  private boolean coordinates(String groupId) {
    return groups
        .locate(groupId)
        .handle((node, none) -> none == null && node == cluster.nodeId())
        .getNow(false);
  }
}
