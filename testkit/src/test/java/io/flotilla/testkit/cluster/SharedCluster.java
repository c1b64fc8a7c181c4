package io.flotilla.testkit.cluster;

import io.flotilla.testkit.EmbeddedCluster;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Three nodes that clean up their logs often. Each test of a class finds them all running. */
final class SharedCluster
    implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
  static final Map<String, String> EAGER_CLEANUP =
      Map.of(
          "log.retention.check.interval.ms", "20",
          "log.cleaner.backoff.ms", "20",
          "metadata.log.max.record.bytes.between.snapshots", "2048");

  private final Supplier<Path> directory;
  private EmbeddedCluster cluster;
  private Clients clients;
  private int names;

  SharedCluster(Supplier<Path> directory) {
    this.directory = directory;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    cluster = EmbeddedCluster.start(directory.get(), 3, EAGER_CLEANUP);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    cluster.startStopped();
    clients = new Clients(cluster);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    clients.close();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    cluster.close();
  }

  EmbeddedCluster cluster() {
    return cluster;
  }

  Clients clients() {
    return clients;
  }

  LoneLog topic(Map<String, String> settings) throws Exception {
    return new LoneLog(cluster, clients, "topic-" + ++names).create(settings);
  }
}
