package io.flotilla.node.settings;

import io.flotilla.log.HostConfig;
import io.flotilla.node.settings.Setting.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings of a node. A setting that Kafka has keeps Kafka's name. */
public final class NodeSettings {
  /** Long enough to mean "never", and short enough to count in nanoseconds. */
  private static final Duration CENTURY = Duration.ofDays(36_500);

  public static final Setting<Integer> NODE_ID =
      Setting.of("node.id", Format.integerFrom(0), 1, "This node's id, unique in its cluster.");

  public static final Setting<List<Path>> LOG_DIRS =
      Setting.of(
          "log.dirs",
          Directories.FORMAT,
          "flotilla-data",
          "Where the node keeps its data: one directory for each disk. Each is created if it is"
              + " missing.");

  public static final Setting<Optional<Map<Integer, Address>>> CLUSTER_PEERS =
      Setting.optional(
          "cluster.peers",
          Peers.FORMAT,
          "a cluster of one",
          "The id and peer address of every founding node, this one included.");

  public static final Setting<Optional<Address>> PEER_LISTENER =
      Setting.optional(
          "peer.listener",
          Format.of(Kind.STRING, "an address like 0.0.0.0:9392", Address::parse),
          "this node's entry in `cluster.peers`",
          "Where to listen for other nodes, if that is not the address that they connect to.");

  public static final Setting<Integer> PORT =
      Setting.of(
          "port",
          Format.integer(1, Address.MAX_PORT),
          9092,
          "The port for Kafka clients. If `listeners` has one listener, this replaces its port.");

  public static final Setting<Optional<Map<String, Address>>> LISTENERS =
      Setting.optional(
          "listeners",
          Listeners.ADDRESSES,
          "`PLAINTEXT://127.0.0.1:` and `port`",
          "Where to listen for Kafka clients. An empty host or 0.0.0.0 means every interface.");

  public static final Setting<Optional<Map<String, Address>>> ADVERTISED_LISTENERS =
      Setting.optional(
          "advertised.listeners",
          Listeners.ADDRESSES,
          "as `listeners`, with the machine's name for every interface",
          "The addresses that clients are told to connect to.");

  public static final Setting<Optional<Map<String, String>>> LISTENER_PROTOCOLS =
      Setting.optional(
          "listener.security.protocol.map",
          Listeners.PROTOCOLS,
          "a listener's name is its protocol",
          "The protocol of each listener name. Those in use must be PLAINTEXT.");

  public static final Setting<List<String>> CONTROLLER_LISTENER_NAMES =
      Setting.of(
          "controller.listener.names",
          Listeners.NAMES,
          "CONTROLLER",
          "Listeners that are not opened, because they served Kafka's controllers.");

  public static final Setting<Boolean> AUTO_CREATE_TOPICS_ENABLE =
      Setting.of(
          "auto.create.topics.enable",
          Format.trueOrFalse(),
          true,
          "Whether a topic is created when a client first asks for it.");

  public static final Setting<Integer> NUM_PARTITIONS =
      Setting.of(
          "num.partitions",
          Format.integerFrom(1),
          1,
          "The partitions of a topic that is created without a count.");

  public static final Setting<Optional<Integer>> DEFAULT_REPLICATION_FACTOR =
      Setting.optional(
          "default.replication.factor",
          Format.integer(1, Short.MAX_VALUE),
          "3, or the number of nodes if that is less",
          "The replicas of a topic that is created without a replication factor.");

  public static final Setting<Duration> ELECTION_TIMEOUT =
      Setting.of(
          "election.timeout.ms",
          Format.millis(100, Duration.ofMinutes(1)),
          HostConfig.DEFAULT_ELECTION_TIMEOUT.toMillis(),
          "How long a node may be silent before it counts as gone. Less gives a quicker failover"
              + " from a hung node, and more needless elections.");

  public static final Setting<Duration> REPLICA_LAG_TIME_MAX =
      Setting.of(
          "replica.lag.time.max.ms",
          Format.millis(1, CENTURY),
          HostConfig.DEFAULT_REPLICA_LAG_TIME.toMillis(),
          "How long a reachable follower may take to catch up and still count as in sync.");

  public static final Setting<Duration> PRODUCER_ID_EXPIRATION =
      Setting.of(
          "producer.id.expiration.ms",
          Format.millis(1, CENTURY),
          HostConfig.DEFAULT_PRODUCER_EXPIRY.toMillis(),
          "How long a partition remembers the sequence numbers of an idle producer.");

  public static final Setting<Duration> LOG_SCRUB_INTERVAL =
      Setting.of(
          "log.scrub.interval.ms",
          Format.millis(1, CENTURY),
          HostConfig.DEFAULT_SCRUB_INTERVAL.toMillis(),
          "How often the node reads all its records, at up to 16 MiB/s, to find and repair damage.");

  public static final Setting<Duration> LOG_RETENTION_CHECK_INTERVAL =
      Setting.of(
          "log.retention.check.interval.ms",
          Format.millis(1, CENTURY),
          HostConfig.DEFAULT_RETENTION_INTERVAL.toMillis(),
          "How often a leader looks for segments that have expired.");

  public static final Setting<Duration> LOG_CLEANER_BACKOFF =
      Setting.of(
          "log.cleaner.backoff.ms",
          Format.millis(0, CENTURY).map(pause -> pause.isZero() ? Duration.ofMillis(1) : pause),
          HostConfig.DEFAULT_COMPACTION_INTERVAL.toMillis(),
          "How often a leader looks whether a compaction is due.");

  public static final Setting<Integer> LOG_CLEANER_BUFFER_BYTES =
      Setting.of(
          "log.cleaner.dedupe.buffer.size",
          Format.integerFrom(HostConfig.MIN_COMPACTION_BUFFER_BYTES),
          HostConfig.DEFAULT_COMPACTION_BUFFER_BYTES,
          "The memory for the keys of a compaction. Those that do not fit go to a file.");

  public static final Setting<Long> METADATA_BYTES_BETWEEN_SNAPSHOTS =
      Setting.of(
          "metadata.log.max.record.bytes.between.snapshots",
          Format.longFrom(1),
          1 << 20,
          "The log of the cluster's metadata starts anew from a snapshot once it has grown by this"
              + " much, and by the size of a snapshot.");

  public static final Setting<Integer> JOURNAL_FILE_BYTES =
      Setting.of(
          "journal.file.bytes",
          Format.integer(HostConfig.MIN_JOURNAL_FILE_BYTES, 1 << 30),
          HostConfig.DEFAULT_JOURNAL_FILE_BYTES,
          "The size of one journal file. More means fewer checkpoints, and a longer recovery.");

  public static final Setting<Long> DISK_RESERVED_BYTES =
      Setting.of(
          "disk.reserved.bytes",
          Format.longFrom(0),
          HostConfig.DEFAULT_RESERVED_DISK_BYTES,
          "Writes are refused while the disk has less room than this.");

  public static final Setting<Integer> NUM_NETWORK_THREADS =
      Setting.of(
              "num.network.threads",
              Format.integer(0, 256),
              Runtime.getRuntime().availableProcessors() <= 4 ? 0 : 3,
              "Threads for client connections. With 0 they share the log's thread, which saves two"
                  + " hand-offs for each write.")
          .withDefaultInWords("`0` on up to 4 cores, else `3`");

  public static final Setting<Integer> SOCKET_REQUEST_MAX_BYTES =
      Setting.of(
          "socket.request.max.bytes",
          Format.integerFrom(1024),
          100 << 20,
          "The largest request. A larger one closes its connection.");

  public static final Setting<Long> QUEUED_MAX_REQUEST_BYTES =
      Setting.of(
          "queued.max.request.bytes",
          Format.longFrom(1024),
          64 << 20,
          "The bytes of unanswered requests past which the node stops reading from clients.");

  public static final Setting<Integer> MAX_CONNECTIONS =
      Setting.of(
          "max.connections",
          Format.integerFrom(1),
          10_000,
          "The most client connections that are open at once.");

  public static final Setting<Duration> CONNECTIONS_MAX_IDLE =
      Setting.of(
          "connections.max.idle.ms",
          Format.millis(1, CENTURY),
          600_000,
          "How long a client connection may be idle before it is closed.");

  public static final Setting<Integer> FETCH_MAX_BYTES =
      Setting.of(
          "fetch.max.bytes",
          Format.integerFrom(1024),
          55 << 20,
          "The most record bytes in one fetch reply. A first batch that is larger is still sent.");

  /** The settings of this class, in the order of the reference page. */
  static final List<Setting<?>> GENERAL =
      List.of(
          NODE_ID,
          LOG_DIRS,
          CLUSTER_PEERS,
          PEER_LISTENER,
          PORT,
          LISTENERS,
          ADVERTISED_LISTENERS,
          LISTENER_PROTOCOLS,
          CONTROLLER_LISTENER_NAMES,
          AUTO_CREATE_TOPICS_ENABLE,
          NUM_PARTITIONS,
          DEFAULT_REPLICATION_FACTOR,
          ELECTION_TIMEOUT,
          REPLICA_LAG_TIME_MAX,
          PRODUCER_ID_EXPIRATION,
          LOG_SCRUB_INTERVAL,
          LOG_RETENTION_CHECK_INTERVAL,
          LOG_CLEANER_BACKOFF,
          LOG_CLEANER_BUFFER_BYTES,
          METADATA_BYTES_BETWEEN_SNAPSHOTS,
          JOURNAL_FILE_BYTES,
          DISK_RESERVED_BYTES,
          NUM_NETWORK_THREADS,
          SOCKET_REQUEST_MAX_BYTES,
          QUEUED_MAX_REQUEST_BYTES,
          MAX_CONNECTIONS,
          CONNECTIONS_MAX_IDLE,
          FETCH_MAX_BYTES);

  /** Every node setting. */
  public static final List<Setting<?>> ALL =
      Stream.of(
              GENERAL,
              GrpcSettings.ALL,
              HttpSettings.ALL,
              TopicDefaults.NODE_SETTINGS,
              GroupSettings.ALL)
          .flatMap(List::stream)
          .toList();

  /** Kafka's older names for the same settings. */
  static final Map<String, Setting<?>> ALIASES = Map.of("broker.id", NODE_ID, "log.dir", LOG_DIRS);

  private NodeSettings() {}
}
