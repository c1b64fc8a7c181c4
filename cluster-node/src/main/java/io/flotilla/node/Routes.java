package io.flotilla.node;

import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.console.ConsoleFront;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.health.Health;
import io.flotilla.node.http.Handler;
import io.flotilla.node.http.Response;
import io.flotilla.node.http.Route;
import io.flotilla.node.lag.Lags;
import io.flotilla.node.metrics.EarlyPage;
import io.flotilla.node.metrics.MetricsPage;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.traffic.Traffic;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/**
 * Everything that the HTTP port serves, in one table. The first route that fits a path gets it.
 *
 * @param worker the thread that calls the handlers
 */
record Routes(
    Settings settings,
    Health health,
    Cluster cluster,
    Groups groups,
    Lags lags,
    LogHost host,
    InstantSource clock,
    Traffic traffic,
    ConsoleFront console,
    Executor worker) {
  /** The table from when the node serves. */
  List<Route> all() {
    List<Route> own = withProbes(health, Route.of("/metrics", Handler.lazy(this::metrics)));
    return Stream.concat(own.stream(), console.startServing().stream()).toList();
  }

  /** The table until then: whatever else is asked for, the answer is why the node is not ready. */
  static List<Route> whileStarting(int nodeId, Health health) {
    return withProbes(
        health,
        Route.probe("/metrics", () -> EarlyPage.of(nodeId)),
        Route.probe(
            "/*", () -> Response.text(503, health.whyNotReady().orElse("The node is starting."))));
  }

  private Handler metrics() {
    return new MetricsPage(health, cluster, groups, lags, host, traffic, worker);
  }

  private static List<Route> withProbes(Health health, Route... others) {
    Stream<Route> probes =
        Stream.of(
            Route.probe("/health/live", () -> verdict(health.whyNotLive(), "The node is alive.")),
            Route.probe(
                "/health/ready", () -> verdict(health.whyNotReady(), "The node is ready.")));
    return Stream.concat(probes, Stream.of(others)).toList();
  }

  private static Response verdict(Optional<String> trouble, String otherwise) {
    return Response.text(trouble.isPresent() ? 503 : 200, trouble.orElse(otherwise));
  }
}
