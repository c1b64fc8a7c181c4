package io.flotilla.client;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a {@link FlotillaClient} reaches its cluster.
 *
 * @param bootstrap the gRPC {@code host:port} of one or more nodes; the client learns the rest
 * @param clientId shown to operators beside the client's group members
 * @param connectTimeout how long {@code connect} tries to reach a first node; 10 s by default
 * @param callTimeout how long an admin call, a commit or an offset lookup is retried; 30 s
 */
public record ClientOptions(
    List<String> bootstrap, String clientId, Duration connectTimeout, Duration callTimeout) {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\[[0-9a-fA-F:.]+]|[\\w.-]+):([0-9]{1,5})");
  private static final int MAX_PORT = 65_535;

  public ClientOptions {
    bootstrap = List.copyOf(bootstrap);
    if (bootstrap.isEmpty()) {
      throw new IllegalArgumentException("Name at least one node, like localhost:9192.");
    }
    bootstrap.forEach(ClientOptions::checkAddress);
    requireNonNull(clientId, "clientId");
    Arguments.millisFrom(1, connectTimeout, "The connect timeout");
    Arguments.millisFrom(1, callTimeout, "The call timeout");
  }

  /** The defaults, for addresses with commas between them. */
  public static ClientOptions of(String bootstrap) {
    List<String> addresses =
        Arrays.stream(bootstrap.split(",")).map(String::strip).filter(it -> !it.isEmpty()).toList();
    return new ClientOptions(
        addresses, "flotilla-java", Duration.ofSeconds(10), Duration.ofSeconds(30));
  }

  public ClientOptions withClientId(String id) {
    return new ClientOptions(bootstrap, id, connectTimeout, callTimeout);
  }

  public ClientOptions withConnectTimeout(Duration timeout) {
    return new ClientOptions(bootstrap, clientId, timeout, callTimeout);
  }

  public ClientOptions withCallTimeout(Duration timeout) {
    return new ClientOptions(bootstrap, clientId, connectTimeout, timeout);
  }

  private static void checkAddress(String address) {
    Matcher parts = ADDRESS.matcher(address);
    int port = parts.matches() ? Integer.parseInt(parts.group(1)) : 0;
    if (port < 1 || port > MAX_PORT) {
      throw new IllegalArgumentException(
          "'" + address + "' is not a host and a port, like localhost:9192.");
    }
  }
}
