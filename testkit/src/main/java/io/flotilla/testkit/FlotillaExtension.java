package io.flotilla.testkit;

import io.flotilla.client.FlotillaClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives JUnit tests an {@link EmbeddedCluster} in a temporary directory, and a client for it.
 *
 * <p>With {@code @ExtendWith} on a class, or in a static field with {@code @RegisterExtension}, the
 * tests of that class share the cluster, and nodes that one test stops are started before the next.
 * In an instance field, each test gets a cluster of its own. Tests may take the cluster and the
 * {@link FlotillaClient} as parameters. Tests that share a cluster must not run in parallel.
 */
public final class FlotillaExtension
    implements BeforeAllCallback,
        BeforeEachCallback,
        AfterEachCallback,
        AfterAllCallback,
        ParameterResolver {
  private final int nodes;
  private final Map<String, String> settings;
  private @Nullable Running running;
  private @Nullable FlotillaClient client;

  /** The owner is the class or the test at whose end the cluster goes. */
  private record Running(EmbeddedCluster cluster, Path directory, String ownerId) {}

  /** One node with the default settings. */
  public FlotillaExtension() {
    this(1, Map.of());
  }

  private FlotillaExtension(int nodes, Map<String, String> settings) {
    this.nodes = nodes;
    this.settings = settings;
  }

  public static FlotillaExtension withNodes(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("A cluster needs at least one node.");
    }
    return new FlotillaExtension(count, Map.of());
  }

  /** The same, with one more setting for every node. */
  public FlotillaExtension withSetting(String key, String value) {
    Map<String, String> more = new HashMap<>(settings);
    more.put(key, value);
    return new FlotillaExtension(nodes, more);
  }

  /** For its addresses, and to stop and start nodes. */
  public EmbeddedCluster cluster() {
    if (running == null) {
      throw new IllegalStateException(
          "The cluster runs only during tests: register the extension.");
    }
    return running.cluster();
  }

  /** It is closed after each test, with all that the test has made from it. */
  public synchronized FlotillaClient client() {
    if (client == null) {
      client = FlotillaClient.connect(cluster().grpcBootstrap());
    }
    return client;
  }

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    startUnlessRunning(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    startUnlessRunning(context);
    cluster().startStopped();
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    leave(context);
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    leave(context);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == EmbeddedCluster.class || type == FlotillaClient.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == EmbeddedCluster.class ? cluster() : client();
  }

  private void startUnlessRunning(ExtensionContext owner) throws IOException {
    if (running == null) {
      Path directory = Files.createTempDirectory("flotilla-");
      try {
        running =
            new Running(
                EmbeddedCluster.start(directory, nodes, settings), directory, owner.getUniqueId());
      } catch (RuntimeException e) {
        delete(directory);
        throw e;
      }
    }
  }

  private void leave(ExtensionContext context) throws IOException {
    try (FlotillaClient used = client) {
      client = null;
    } finally {
      Running current = running;
      if (current != null && current.ownerId().equals(context.getUniqueId())) {
        running = null;
        current.cluster().close();
        delete(current.directory());
      }
    }
  }

  private static void delete(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
