package io.flotilla.node.settings;

import static io.flotilla.node.settings.NodeSettings.ADVERTISED_LISTENERS;
import static io.flotilla.node.settings.NodeSettings.CLUSTER_PEERS;
import static io.flotilla.node.settings.NodeSettings.CONTROLLER_LISTENER_NAMES;
import static io.flotilla.node.settings.NodeSettings.LISTENERS;
import static io.flotilla.node.settings.NodeSettings.LISTENER_PROTOCOLS;
import static io.flotilla.node.settings.NodeSettings.PORT;

import io.flotilla.node.settings.Setting.Kind;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Works out a node's listeners from the five settings that bear on them. */
final class Listeners {
  static final Format<Map<String, Address>> ADDRESSES = addressesLike("PLAINTEXT://host:9092");
  static final Format<Map<String, String>> PROTOCOLS =
      Format.of(
          Kind.STRING,
          "a list like INTERNAL:PLAINTEXT, with each name once",
          text -> byName(text, ":", Listeners::name));
  static final Format<List<String>> NAMES =
      Format.of(
          Kind.STRING,
          "a list of listener names",
          text -> Text.items(text).stream().map(Listeners::name).toList());

  private static final String PLAINTEXT = "PLAINTEXT";
  private static final Set<String> SECURE = Set.of("SSL", "SASL_PLAINTEXT", "SASL_SSL");

  private Listeners() {}

  static List<Listener> resolve(Given given, Consumer<String> notices) {
    Map<String, Address> bound =
        new LinkedHashMap<>(
            given
                .get(LISTENERS)
                .orElse(Map.of(PLAINTEXT, new Address(Address.LOOPBACK, PORT.read(null)))));
    Map<String, Address> advertised =
        new LinkedHashMap<>(given.get(ADVERTISED_LISTENERS).orElse(Map.of()));
    given.get(CONTROLLER_LISTENER_NAMES).forEach(bound::remove);
    given.get(CONTROLLER_LISTENER_NAMES).forEach(advertised::remove);
    if (bound.isEmpty()) {
      throw new SettingsException(
          "listeners has only a controller's listener: add one like PLAINTEXT://localhost:9092.");
    }
    Map<String, String> protocols = given.get(LISTENER_PROTOCOLS).orElse(Map.of());
    bound.keySet().forEach(name -> requirePlaintext(LISTENERS, name, protocols));
    for (String name : advertised.keySet()) {
      if (!bound.containsKey(name)) {
        requirePlaintext(ADVERTISED_LISTENERS, name, protocols);
        throw new SettingsException(
            "advertised.listeners names %s, which is not in listeners.".formatted(name));
      }
    }
    if (bound.values().stream().distinct().count() < bound.size()) {
      throw new SettingsException("listeners has an address twice: give each its own port.");
    }
    if (given.has(PORT)) {
      moveToPort(given, bound, advertised, notices);
    }
    if (!given.has(LISTENERS)) {
      warnIfOnlyOnLoopback(given, advertised.values(), notices);
    }
    return combine(bound, LISTENERS, advertised, ADVERTISED_LISTENERS);
  }

  static Format<Map<String, Address>> addressesLike(String example) {
    return Format.of(
        Kind.STRING,
        "a list like " + example + ", with each name once",
        text -> byName(text, "://", Address::parse));
  }

  /** Gives each bound address the one to tell clients. The keys are the settings to blame. */
  static List<Listener> combine(
      Map<String, Address> bound,
      Setting<?> boundKey,
      Map<String, Address> advertised,
      Setting<?> advertisedKey) {
    List<Listener> listeners = new ArrayList<>();
    bound.forEach(
        (name, address) -> {
          Address told = advertised.getOrDefault(name, address);
          if (advertised.containsKey(name) && told.isWildcard() && !told.host().isEmpty()) {
            throw new SettingsException(
                "%s has %s, which no client can connect to: use this machine's name."
                    .formatted(advertisedKey, told));
          }
          String host = told.isWildcard() ? machineName(advertisedKey) : told.host();
          listeners.add(new Listener(name, address.resolve(boundKey), host, told.port()));
        });
    return List.copyOf(listeners);
  }

  /** Lets copies of one file differ only in {@code port}, even if the file has a listener. */
  private static void moveToPort(
      Given given,
      Map<String, Address> bound,
      Map<String, Address> advertised,
      Consumer<String> notices) {
    int port = given.get(PORT);
    if (bound.values().stream().anyMatch(address -> address.port() == port)) {
      return;
    }
    if (bound.size() > 1) {
      throw new SettingsException(
          "port is %d, which none of the listeners has: remove port.".formatted(port));
    }
    int oldPort = bound.values().iterator().next().port();
    boolean advertisesOldPort = advertised.values().stream().anyMatch(it -> it.port() == oldPort);
    if (given.has(LISTENERS) || advertisesOldPort) {
      Setting<?> key = given.has(LISTENERS) ? LISTENERS : ADVERTISED_LISTENERS;
      notices.accept("port=%d replaces the port %d in %s.".formatted(port, oldPort, key));
    }
    bound.replaceAll((name, address) -> address.withPort(port));
    advertised.replaceAll(
        (name, address) -> address.port() == oldPort ? address.withPort(port) : address);
  }

  /** Kafka's default is every interface, so a file that was written for it may rely on that. */
  private static void warnIfOnlyOnLoopback(
      Given given, Collection<Address> advertised, Consumer<String> notices) {
    Collection<Address> peers = given.get(CLUSTER_PEERS).orElse(Map.of()).values();
    if (!Stream.concat(advertised.stream(), peers.stream()).allMatch(Address::isLoopback)) {
      notices.accept(
          "Only clients on this machine can connect: for others, add listeners=PLAINTEXT://:%d"
              .formatted(given.get(PORT)));
    }
  }

  private static void requirePlaintext(Setting<?> key, String name, Map<String, String> protocols) {
    String protocol = protocols.getOrDefault(name, name);
    if (SECURE.contains(protocol)) {
      throw new SettingsException(
          "%s asks for %s on the listener %s, but Flotilla has no TLS or SASL: use PLAINTEXT."
              .formatted(key, protocol, name));
    }
    if (!protocol.equals(PLAINTEXT)) {
      throw new SettingsException(
          "The listener %s has no known protocol: put %s:PLAINTEXT in %s."
              .formatted(name, name, LISTENER_PROTOCOLS));
    }
  }

  private static String machineName(Setting<?> advertisedKey) {
    try {
      return InetAddress.getLocalHost().getCanonicalHostName();
    } catch (UnknownHostException e) {
      throw new SettingsException(
          "This machine's name does not resolve: set %s to an address that clients can reach."
              .formatted(advertisedKey),
          e);
    }
  }

  private static <T> Map<String, T> byName(
      String text, String separator, Function<String, T> reader) {
    Map<String, T> values = new LinkedHashMap<>();
    for (String item : Text.items(text)) {
      int at = item.indexOf(separator);
      Format.require(at > 0);
      T value = reader.apply(Text.trim(item.substring(at + separator.length())));
      Format.require(values.put(name(Text.trim(item.substring(0, at))), value) == null);
    }
    Format.require(!values.isEmpty());
    return Collections.unmodifiableMap(values);
  }

  private static String name(String text) {
    Format.require(text.matches("[\\w-]{1,100}"));
    return text.toUpperCase(Locale.ROOT);
  }
}
