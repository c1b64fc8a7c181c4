package io.flotilla.node.settings;

import io.flotilla.log.LogPolicy;
import java.time.Duration;
import java.util.List;

/** The node settings for consumer groups. A setting that Kafka has keeps Kafka's name. */
public final class GroupSettings {
  /** A leader's SyncGroup names every member, and a request holds at most 10,000 names. */
  private static final int MAX_MEMBERS = 5_000;

  public static final Setting<Integer> INITIAL_REBALANCE_DELAY_MILLIS =
      Setting.of(
          "group.initial.rebalance.delay.ms",
          Format.integerFrom(0),
          0,
          "How long an empty classic group waits for more members after each one that joins.");

  public static final Setting<Integer> MIN_SESSION_TIMEOUT_MILLIS =
      Setting.of(
          "group.min.session.timeout.ms",
          Format.integerFrom(0),
          6_000,
          "The shortest session that a classic member may ask for.");

  public static final Setting<Integer> MAX_SESSION_TIMEOUT_MILLIS =
      Setting.of(
          "group.max.session.timeout.ms",
          Format.integerFrom(1),
          1_800_000,
          "The longest session that a classic member may ask for.");

  public static final Setting<Integer> MAX_SIZE =
      Setting.of(
          "group.max.size",
          Format.integer(1, MAX_MEMBERS),
          MAX_MEMBERS,
          "The most members of a classic group.");

  public static final Setting<Integer> CONSUMER_SESSION_TIMEOUT_MILLIS =
      Setting.of(
          "group.consumer.session.timeout.ms",
          Format.integerFrom(1),
          45_000,
          "How long a member with `group.protocol=consumer` may be silent.");

  public static final Setting<Integer> CONSUMER_HEARTBEAT_INTERVAL_MILLIS =
      Setting.of(
          "group.consumer.heartbeat.interval.ms",
          Format.integerFrom(1),
          5_000,
          "How often such a member reports while its group is at rest.");

  public static final Setting<Integer> CONSUMER_MAX_SIZE =
      Setting.of(
          "group.consumer.max.size",
          Format.integerFrom(1),
          MAX_MEMBERS,
          "The most such members in a group.");

  public static final Setting<Long> MEMORY_MAX_BYTES =
      Setting.of(
          "group.memory.max.bytes",
          Format.longFrom(1024),
          128 << 20,
          "The memory for all groups, members and offsets. Each partition of the offsets topic gets an even share.");

  public static final Setting<Integer> OFFSET_METADATA_MAX =
      Setting.of(
          "offset.metadata.max.bytes",
          Format.integerFrom(0),
          4_096,
          "The longest text that is stored with an offset, in characters as in Kafka.");

  public static final Setting<Duration> OFFSETS_RETENTION =
      Setting.of(
          "offsets.retention.minutes",
          Format.integerFrom(1).map(Duration::ofMinutes),
          10_080,
          "How long an offset is kept once no member of its group subscribes to its topic.");

  public static final Setting<Duration> OFFSETS_RETENTION_CHECK_INTERVAL =
      Setting.of(
          "offsets.retention.check.interval.ms",
          Format.millis(1, Duration.ofDays(365)),
          600_000,
          "How often expired offsets and empty groups are removed.");

  public static final Setting<Duration> COMMIT_TIMEOUT =
      Setting.of(
          "offsets.commit.timeout.ms",
          Format.millis(1, Duration.ofMinutes(2)),
          5_000,
          "How long a commit, or any change to a group, waits for its replicas.");

  public static final Setting<Integer> TOPIC_PARTITIONS =
      Setting.of(
          "offsets.topic.num.partitions",
          Format.integer(1, 1_000),
          6,
          "The partitions of the offsets topic, when it is created. Their leaders share the groups.");

  public static final Setting<Integer> TOPIC_REPLICATION_FACTOR =
      Setting.of(
          "offsets.topic.replication.factor",
          Format.integer(1, Short.MAX_VALUE),
          3,
          "The replicas of the offsets topic, when it is created; at most the number of nodes.");

  public static final Setting<Integer> TOPIC_SEGMENT_BYTES =
      Setting.of(
          "offsets.topic.segment.bytes",
          Format.integer(1024, LogPolicy.MAX_SEGMENT_BYTES),
          4 << 20,
          "The segment size of the offsets topic, when it is created. Less gives a new coordinator less to read.");

  /** In the order of the reference page. */
  static final List<Setting<?>> ALL =
      List.of(
          INITIAL_REBALANCE_DELAY_MILLIS,
          MIN_SESSION_TIMEOUT_MILLIS,
          MAX_SESSION_TIMEOUT_MILLIS,
          MAX_SIZE,
          CONSUMER_SESSION_TIMEOUT_MILLIS,
          CONSUMER_HEARTBEAT_INTERVAL_MILLIS,
          CONSUMER_MAX_SIZE,
          MEMORY_MAX_BYTES,
          OFFSET_METADATA_MAX,
          OFFSETS_RETENTION,
          OFFSETS_RETENTION_CHECK_INTERVAL,
          COMMIT_TIMEOUT,
          TOPIC_PARTITIONS,
          TOPIC_REPLICATION_FACTOR,
          TOPIC_SEGMENT_BYTES);

  private GroupSettings() {}

  /** Refuses timeouts that would keep every member out. */
  static void check(Given given) {
    if (given.get(MIN_SESSION_TIMEOUT_MILLIS) > given.get(MAX_SESSION_TIMEOUT_MILLIS)) {
      throw new SettingsException(
          "%s must not be above %s."
              .formatted(MIN_SESSION_TIMEOUT_MILLIS, MAX_SESSION_TIMEOUT_MILLIS));
    }
    if (given.get(CONSUMER_HEARTBEAT_INTERVAL_MILLIS)
        >= given.get(CONSUMER_SESSION_TIMEOUT_MILLIS)) {
      throw new SettingsException(
          "%s must be below %s."
              .formatted(CONSUMER_HEARTBEAT_INTERVAL_MILLIS, CONSUMER_SESSION_TIMEOUT_MILLIS));
    }
  }
}
