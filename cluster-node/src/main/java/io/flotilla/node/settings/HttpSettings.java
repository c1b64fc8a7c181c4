package io.flotilla.node.settings;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.HostConfig;
import io.flotilla.node.settings.Setting.Kind;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The settings of the HTTP port, and the address and host names that follow from them. */
public final class HttpSettings {
  /** By convention, a node's HTTP port is this far above its Kafka port. */
  public static final int PORT_DISTANCE = 200;

  public static final Setting<Optional<Integer>> PORT =
      Setting.optional(
          "http.port",
          Format.integer(1, Address.MAX_PORT),
          "200 above the Kafka port",
          "The port for health checks, metrics and the console, if `http.listener` is not set.");

  public static final Setting<Optional<Address>> LISTENER =
      Setting.optional(
          "http.listener",
          Format.of(Kind.STRING, "an address like 0.0.0.0:9292", Address::parse),
          "`127.0.0.1:` and `http.port`",
          "Where to listen for HTTP. An empty host or 0.0.0.0 means every interface.");

  public static final Setting<Optional<List<String>>> ALLOWED_HOSTS =
      Setting.optional(
          "http.allowed.hosts",
          Format.of(
              Kind.LIST,
              "a list of host names like flotilla.example.com, with no port",
              text -> Text.items(text).stream().map(HttpSettings::hostName).toList()),
          "none",
          "More names under which the HTTP port answers. It always answers under an IP address,"
              + " `localhost`, and the names that this node's other settings give it.");

  static final List<Setting<?>> ALL = List.of(PORT, LISTENER, ALLOWED_HOSTS);

  private HttpSettings() {}

  /** The address to listen on, which none of the other listeners may have. */
  static InetSocketAddress resolve(Given given, List<Listener> others, HostConfig host) {
    Optional<Integer> port = given.get(PORT);
    int usualPort = others.get(0).bindAddress().getPort() + PORT_DISTANCE;
    Address address =
        given.get(LISTENER).orElse(new Address(Address.LOOPBACK, port.orElse(usualPort)));
    if (port.isPresent() && port.get() != address.port()) {
      throw new SettingsException(
          "%s is %d, but %s has another port: remove %s."
              .formatted(PORT, port.get(), LISTENER, PORT));
    }
    if (address.port() > Address.MAX_PORT) {
      throw new SettingsException(
          "There is no port %d above the Kafka port for HTTP: set %s."
              .formatted(PORT_DISTANCE, PORT));
    }
    if (others.stream().anyMatch(it -> it.bindAddress().getPort() == address.port())
        || (host.founders().size() > 1 && host.bindAddress().getPort() == address.port())) {
      throw new SettingsException(
          "Two listeners have the port %d: give HTTP its own in %s."
              .formatted(address.port(), given.has(LISTENER) ? LISTENER : PORT));
    }
    return address.resolve(LISTENER);
  }

  static Set<String> hostNames(Settings settings) {
    Set<String> names = new HashSet<>(settings.get(ALLOWED_HOSTS).orElse(List.of()));
    names.add("localhost");
    names.add(settings.httpBindAddress().getHostString());
    names.add(
        requireNonNull(settings.hostConfig().founders().get(settings.nodeId())).getHostString());
    for (List<Listener> listeners : List.of(settings.listeners(), settings.grpcListeners())) {
      listeners.forEach(it -> names.add(it.bindAddress().getHostString()));
      listeners.forEach(it -> names.add(it.advertisedHost().toLowerCase(Locale.ROOT)));
    }
    return Set.copyOf(names);
  }

  private static String hostName(String text) {
    Format.require(text.matches("[\\w.-]{1,253}"));
    return text.toLowerCase(Locale.ROOT);
  }
}
