package io.flotilla.node.settings;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The settings of the gRPC front, and the listeners that follow from them. */
public final class GrpcSettings {
  /** By convention, a node's gRPC port is this far above its Kafka port. */
  public static final int PORT_DISTANCE = 100;

  private static final String DEFAULT_NAME = "GRPC";

  private static final Format<Map<String, Address>> ADDRESSES =
      Listeners.addressesLike("GRPC://host:9192");

  public static final Setting<Optional<Integer>> PORT =
      Setting.optional(
          "grpc.port",
          Format.integer(1, Address.MAX_PORT),
          "100 above the Kafka port",
          "The port for gRPC clients on this machine, if `grpc.listeners` is not set.");

  public static final Setting<Optional<Map<String, Address>>> LISTENERS =
      Setting.optional(
          "grpc.listeners",
          ADDRESSES,
          "`GRPC://127.0.0.1:` and `grpc.port`",
          "Where to listen for gRPC clients. The names are free, and a client is told the other"
              + " nodes' listeners of the same name. An empty host or 0.0.0.0 means every interface.");

  public static final Setting<Optional<Map<String, Address>>> ADVERTISED_LISTENERS =
      Setting.optional(
          "grpc.advertised.listeners",
          ADDRESSES,
          "as `grpc.listeners`, with the machine's name for every interface",
          "The addresses that gRPC clients are told to connect to.");

  static final List<Setting<?>> ALL = List.of(PORT, LISTENERS, ADVERTISED_LISTENERS);

  private GrpcSettings() {}

  static List<Listener> resolve(Given given, List<Listener> kafka) {
    Map<String, Address> bound =
        given
            .get(LISTENERS)
            .orElseGet(
                () -> Map.of(DEFAULT_NAME, new Address(Address.LOOPBACK, port(given, kafka))));
    Optional<Integer> port = given.get(PORT);
    if (port.isPresent() && bound.values().stream().noneMatch(it -> it.port() == port.get())) {
      throw new SettingsException(
          "%s is %d, which none of %s has: remove %s."
              .formatted(PORT, port.get(), LISTENERS, PORT));
    }
    Map<String, Address> advertised = given.get(ADVERTISED_LISTENERS).orElse(Map.of());
    for (String name : advertised.keySet()) {
      if (!bound.containsKey(name)) {
        throw new SettingsException(
            "%s names %s, which is not in %s.".formatted(ADVERTISED_LISTENERS, name, LISTENERS));
      }
    }
    for (Address address : bound.values()) {
      if (Collections.frequency(bound.values(), address) > 1
          || kafka.stream().anyMatch(it -> it.bindAddress().getPort() == address.port())) {
        throw new SettingsException(
            "Two listeners have the port %d: give gRPC its own in %s."
                .formatted(address.port(), given.has(LISTENERS) ? LISTENERS : PORT));
      }
    }
    return Listeners.combine(bound, LISTENERS, advertised, ADVERTISED_LISTENERS);
  }

  private static int port(Given given, List<Listener> kafka) {
    int port = given.get(PORT).orElse(kafka.get(0).bindAddress().getPort() + PORT_DISTANCE);
    if (port > Address.MAX_PORT) {
      throw new SettingsException(
          "There is no port %d above the Kafka port for gRPC: set %s."
              .formatted(PORT_DISTANCE, PORT));
    }
    return port;
  }
}
