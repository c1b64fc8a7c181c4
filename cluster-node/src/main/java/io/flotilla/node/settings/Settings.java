package io.flotilla.node.settings;

import static io.flotilla.node.settings.NodeSettings.ADVERTISED_LISTENERS;
import static io.flotilla.node.settings.NodeSettings.CLUSTER_PEERS;
import static io.flotilla.node.settings.NodeSettings.DEFAULT_REPLICATION_FACTOR;
import static io.flotilla.node.settings.NodeSettings.LISTENERS;
import static io.flotilla.node.settings.NodeSettings.NODE_ID;
import static io.flotilla.node.settings.NodeSettings.PEER_LISTENER;
import static io.flotilla.node.settings.NodeSettings.PORT;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flotilla.log.HostConfig;
import io.flotilla.node.settings.SettingValue.Source;
import io.flotilla.node.settings.SettingValue.Synonym;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of one node, checked one by one and against each other. Immutable. */
public final class Settings {
  private static final int USUAL_REPLICAS = 3;

  private final Given given;
  private final Map<Setting<?>, Object> values = new HashMap<>();
  private final List<String> notices = new ArrayList<>();
  private final List<Listener> listeners;
  private final List<Listener> grpcListeners;
  private final HostConfig hostConfig;
  private final InetSocketAddress httpBindAddress;

  Settings(Given given) {
    this.given = given;
    List<String> ignored = ForeignKeys.check(given);
    NodeSettings.ALL.forEach(setting -> values.put(setting, given.get(setting)));
    TopicSettings.checkLags(
        TopicDefaults.MIN_COMPACTION_LAG_MS.base(),
        TopicDefaults.MAX_COMPACTION_LAG_MS.base(),
        given.texts());
    GroupSettings.check(given);
    listeners = Listeners.resolve(given, notices::add);
    hostConfig = hostConfig(given, listeners);
    grpcListeners = GrpcSettings.resolve(given, listeners);
    httpBindAddress =
        HttpSettings.resolve(
            given, Stream.concat(listeners.stream(), grpcListeners.stream()).toList(), hostConfig);
    if (!ignored.isEmpty()) {
      // Only the keys: a value could be a password.
      notices.add(
          ignored.stream()
              .map(key -> Text.oneLine(Text.shorten(key)))
              .collect(
                  joining(", ", "These keys mean nothing to Flotilla and are ignored: ", ".")));
    }
  }

  /**
   * Checks the given keys, and takes the default for the rest.
   *
   * @throws SettingsException at the first one that cannot be used
   */
  public static Settings of(Map<String, String> keys) {
    return new Settings(Given.of(keys));
  }

  /** The value of one of the {@link NodeSettings}. */
  @SuppressWarnings("unchecked") // Each value was read by the setting that it is stored under.
  public <T> T get(Setting<T> setting) {
    return (T) requireNonNull(values.get(setting), "not a node setting");
  }

  public int nodeId() {
    return get(NODE_ID);
  }

  /** The listeners for Kafka clients: at least one, in the order that they were given. */
  public List<Listener> listeners() {
    return listeners;
  }

  /** The listeners for gRPC clients: at least one, in the order that they were given. */
  public List<Listener> grpcListeners() {
    return grpcListeners;
  }

  /** Where the HTTP port listens: resolved, and possibly the wildcard address. */
  public InetSocketAddress httpBindAddress() {
    return httpBindAddress;
  }

  /** The {@code host:port} at which to reach the HTTP port. */
  public String httpAddress() {
    Address bound = new Address(httpBindAddress.getHostString(), httpBindAddress.getPort());
    return new Address(
            bound.isWildcard() ? listeners.get(0).advertisedHost() : bound.host(), bound.port())
        .toString();
  }

  /** The names, in lower case, under which the HTTP port answers. */
  public Set<String> httpHostNames() {
    return HttpSettings.hostNames(this);
  }

  public HostConfig hostConfig() {
    return hostConfig;
  }

  /** The replicas of a topic that is created without a replication factor. */
  public int defaultReplicationFactor(int members) {
    return get(DEFAULT_REPLICATION_FACTOR).orElse(Math.min(USUAL_REPLICAS, members));
  }

  /** Sentences for the operator to read once, at the start. */
  public List<String> notices() {
    return List.copyOf(notices);
  }

  /** Every node setting with the value that is in effect. */
  public List<SettingValue> describe() {
    return NodeSettings.ALL.stream()
        .map(setting -> SettingValue.strongestOf(setting, synonyms(setting, defaultText(setting))))
        .toList();
  }

  List<Synonym> synonyms(Setting<?> setting, @Nullable String defaultText) {
    List<Synonym> synonyms = new ArrayList<>();
    givenValue(setting).ifPresent(synonyms::add);
    synonyms.add(new Synonym(setting.name(), defaultText, Source.DEFAULT));
    return synonyms;
  }

  Optional<Synonym> givenValue(Setting<?> setting) {
    return given
        .text(setting.name())
        .map(text -> new Synonym(setting.name(), setting.canonical(text), Source.NODE));
  }

  /** The default of a setting, including one that follows from the other settings. */
  private @Nullable String defaultText(Setting<?> setting) {
    int replicas = Math.min(USUAL_REPLICAS, hostConfig.founders().size());
    Map<Setting<?>, String> derived =
        Map.of(
            PORT,
            Integer.toString(listeners.get(0).bindAddress().getPort()),
            LISTENERS,
            listenerList(listeners, listener -> text(listener.bindAddress())),
            ADVERTISED_LISTENERS,
            listenerList(listeners, Listener::advertisedAddress),
            GrpcSettings.PORT,
            Integer.toString(grpcListeners.get(0).bindAddress().getPort()),
            GrpcSettings.LISTENERS,
            listenerList(grpcListeners, listener -> text(listener.bindAddress())),
            GrpcSettings.ADVERTISED_LISTENERS,
            listenerList(grpcListeners, Listener::advertisedAddress),
            HttpSettings.PORT,
            Integer.toString(httpBindAddress.getPort()),
            HttpSettings.LISTENER,
            text(httpBindAddress),
            DEFAULT_REPLICATION_FACTOR,
            Integer.toString(replicas),
            TopicDefaults.MIN_INSYNC_REPLICAS.base(),
            Integer.toString(
                TopicSettings.majorityOf(get(DEFAULT_REPLICATION_FACTOR).orElse(replicas))));
    return derived.containsKey(setting) ? derived.get(setting) : setting.defaultText();
  }

  private static String listenerList(List<Listener> listeners, Function<Listener, String> address) {
    return listeners.stream()
        .map(listener -> listener.name() + "://" + address.apply(listener))
        .collect(joining(","));
  }

  private static String text(InetSocketAddress address) {
    return new Address(address.getHostString(), address.getPort()).toString();
  }

  private static HostConfig hostConfig(Given given, List<Listener> listeners) {
    Map<Integer, Address> peers = Peers.resolve(given, listeners.get(0));
    Address own = requireNonNull(peers.get(given.get(NODE_ID)));
    Setting<?> source = given.has(PEER_LISTENER) ? PEER_LISTENER : CLUSTER_PEERS;
    InetSocketAddress bindAddress = given.get(PEER_LISTENER).orElse(own).resolve(source);
    if (peers.size() > 1
        && listeners.stream().anyMatch(it -> it.bindAddress().getPort() == bindAddress.getPort())) {
      throw new SettingsException(
          "%s gives this node its Kafka port %d, but peers need a port of their own, such as %d."
              .formatted(
                  source, bindAddress.getPort(), bindAddress.getPort() + Peers.PORT_DISTANCE));
    }
    Map<Integer, InetSocketAddress> founders = new HashMap<>();
    peers.forEach((id, address) -> founders.put(id, address.unresolved()));
    return new HostConfig(
        given.get(NODE_ID),
        given.get(NodeSettings.LOG_DIRS),
        bindAddress,
        founders,
        given.get(NodeSettings.ELECTION_TIMEOUT),
        given.get(NodeSettings.REPLICA_LAG_TIME_MAX),
        given.get(NodeSettings.PRODUCER_ID_EXPIRATION),
        given.get(NodeSettings.LOG_SCRUB_INTERVAL),
        given.get(NodeSettings.LOG_RETENTION_CHECK_INTERVAL),
        given.get(NodeSettings.LOG_CLEANER_BACKOFF),
        given.get(NodeSettings.LOG_CLEANER_BUFFER_BYTES),
        given.get(NodeSettings.JOURNAL_FILE_BYTES),
        given.get(NodeSettings.DISK_RESERVED_BYTES));
  }
}
