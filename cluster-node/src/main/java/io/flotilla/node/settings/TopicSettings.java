package io.flotilla.node.settings;

import static java.util.stream.Collectors.toUnmodifiableMap;

import io.flotilla.log.LogPolicy;
import io.flotilla.node.settings.Setting.Kind;
import io.flotilla.node.settings.SettingValue.Source;
import io.flotilla.node.settings.SettingValue.Synonym;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * The settings in effect for one topic on one node: the topic's own, then the node's, then the
 * defaults. Immutable. What a write needs is worked out once, and is cheap to read.
 */
public final class TopicSettings {
  static final String NO_UNCLEAN_LEADER = "only a replica with every committed record can lead";
  static final String NO_TIERS = "Flotilla has no tiered storage";

  private static final String NOT_TIERED = "No effect: it applies to tiered storage.";
  private static final String NODE_LAYOUT = "No effect: the node lays out its files.";
  private static final String SYNC_BY_ACKS = "No effect: acks decides if a reply waits for a sync.";

  private static final List<Setting<?>> EFFECTIVE =
      TopicDefaults.ALL.stream().<Setting<?>>map(Inherited::own).toList();

  /** Kafka's settings that are accepted only with the value that says what Flotilla does. */
  static final List<Setting<?>> FIXED =
      List.of(
          fixed("unclean.leader.election.enable", Kind.BOOLEAN, "false", NO_UNCLEAN_LEADER),
          fixed("remote.storage.enable", Kind.BOOLEAN, "false", NO_TIERS));

  /** Kafka's settings that are stored and described, since no record is lost by ignoring them. */
  static final List<Setting<?>> STORED =
      List.of(
          stored(
              "file.delete.delay.ms",
              Format.longFrom(0),
              "No effect: a file stays until its last reader is done."),
          stored("segment.jitter.ms", Format.longFrom(0), NODE_LAYOUT),
          stored("segment.index.bytes", Format.integerFrom(4), NODE_LAYOUT),
          stored("index.interval.bytes", Format.integerFrom(0), NODE_LAYOUT),
          stored("preallocate", Format.trueOrFalse(), NODE_LAYOUT),
          stored("flush.messages", Format.longFrom(1), SYNC_BY_ACKS),
          stored("flush.ms", Format.longFrom(0), SYNC_BY_ACKS),
          stored("local.retention.ms", Format.longFrom(-2), NOT_TIERED),
          stored("local.retention.bytes", Format.longFrom(-2), NOT_TIERED));

  /** Every key that a topic accepts. */
  public static final List<Setting<?>> ALL =
      Stream.of(EFFECTIVE, FIXED, STORED).flatMap(List::stream).toList();

  private static final Map<String, Setting<?>> BY_NAME =
      ALL.stream().collect(toUnmodifiableMap(Setting::name, setting -> setting));

  private final Settings node;
  private final Map<String, String> overrides;
  private final int replicas;
  private final int minInsyncReplicas;
  private final int maxMessageBytes;
  private final Cleanup cleanup;
  private final boolean stampsAppendTime;
  private final long timestampBeforeMaxMillis;
  private final long timestampAfterMaxMillis;
  private final @Nullable Compression compression;

  private TopicSettings(Settings node, Map<String, String> overrides, int replicas) {
    this.node = node;
    this.overrides = Map.copyOf(overrides);
    this.replicas = replicas;
    minInsyncReplicas = get(TopicDefaults.MIN_INSYNC_REPLICAS).orElse(majorityOf(replicas));
    maxMessageBytes = get(TopicDefaults.MAX_MESSAGE_BYTES);
    cleanup = get(TopicDefaults.CLEANUP_POLICY);
    stampsAppendTime = get(TopicDefaults.TIMESTAMP_TYPE) == TimestampType.LOG_APPEND_TIME;
    timestampBeforeMaxMillis = get(TopicDefaults.TIMESTAMP_BEFORE_MAX_MS);
    timestampAfterMaxMillis = get(TopicDefaults.TIMESTAMP_AFTER_MAX_MS);
    compression = compressionNamed(get(TopicDefaults.COMPRESSION_TYPE));
  }

  /**
   * The settings of a topic with the given replication factor.
   *
   * @param overrides the topic's own settings, as {@link #validate} returned them
   */
  public static TopicSettings of(Settings node, Map<String, String> overrides, int replicas) {
    return new TopicSettings(node, overrides, replicas);
  }

  /**
   * Checks the settings that a client wants a topic to have, and returns them as they are stored.
   *
   * @throws SettingsException for an unknown key, a missing or bad value, or one that asks for
   *     something that Flotilla cannot do
   */
  public static SortedMap<String, String> validate(Map<String, ? extends @Nullable String> wanted) {
    SortedMap<String, String> checked = new TreeMap<>();
    wanted.forEach(
        (key, text) -> {
          if (text == null) {
            throw named(key).format().missingValue(key);
          }
          checked.put(key, named(key).canonical(text));
        });
    checkTogether(checked);
    return Collections.unmodifiableSortedMap(checked);
  }

  /**
   * Checks a topic's own settings, which are each valid, against each other.
   *
   * @throws SettingsException if two of them clash
   */
  public static void checkTogether(Map<String, String> own) {
    checkLags(
        TopicDefaults.MIN_COMPACTION_LAG_MS.own(), TopicDefaults.MAX_COMPACTION_LAG_MS.own(), own);
  }

  /**
   * The topic setting of that name.
   *
   * @throws SettingsException if there is none
   */
  public static Setting<?> named(String key) {
    Setting<?> setting = BY_NAME.get(key);
    if (setting == null) {
      throw new SettingsException(
          Text.quote(key)
              + " is not a topic setting that Flotilla has"
              + TopicDefaults.ALL.stream()
                  .filter(pair -> pair.nodeSettings().get(0).name().equals(key))
                  .map(pair -> pair.own().name())
                  .findFirst()
                  .or(() -> Spelling.meant(key, BY_NAME.keySet()))
                  .map(meant -> ": did you mean " + meant + "?")
                  .orElse("."));
    }
    return setting;
  }

  public int minInsyncReplicas() {
    return minInsyncReplicas;
  }

  /** As in Kafka 4, a setting above the replication factor asks for every replica. */
  public int minInSync() {
    return Math.min(minInsyncReplicas, replicas);
  }

  public int maxMessageBytes() {
    return maxMessageBytes;
  }

  /**
   * Whether {@code cleanup.policy} is compact alone, which keeps the latest record of every key.
   */
  public boolean keepsEveryKey() {
    return cleanup.compacts() && !cleanup.deletes();
  }

  /** Whether {@code cleanup.policy} includes compact. */
  public boolean compacts() {
    return cleanup.compacts();
  }

  /** Whether records get the leader's time in place of their producer's. */
  public boolean stampsAppendTime() {
    return stampsAppendTime;
  }

  public long timestampBeforeMaxMillis() {
    return timestampBeforeMaxMillis;
  }

  public long timestampAfterMaxMillis() {
    return timestampAfterMaxMillis;
  }

  /** The codec of stored batches, or null if each keeps its producer's. */
  public @Nullable Compression compression() {
    return compression;
  }

  /** What each of the topic's logs keeps. */
  public LogPolicy logPolicy() {
    LogPolicy.Compaction compaction =
        new LogPolicy.Compaction(
            get(TopicDefaults.MIN_DIRTY_RATIO),
            get(TopicDefaults.MIN_COMPACTION_LAG_MS),
            get(TopicDefaults.MAX_COMPACTION_LAG_MS),
            get(TopicDefaults.DELETE_RETENTION_MS));
    return new LogPolicy(
        get(TopicDefaults.SEGMENT_BYTES),
        get(TopicDefaults.SEGMENT_MS),
        cleanup.deletes() ? get(TopicDefaults.RETENTION_MS) : LogPolicy.UNLIMITED,
        cleanup.deletes() ? get(TopicDefaults.RETENTION_BYTES) : LogPolicy.UNLIMITED,
        compacts() ? compaction : null);
  }

  /** Every topic setting that has a value. */
  public List<SettingValue> describe() {
    List<SettingValue> values = new ArrayList<>();
    for (Inherited<?> pair : TopicDefaults.ALL) {
      String defaultText =
          pair.equals(TopicDefaults.MIN_INSYNC_REPLICAS)
              ? Integer.toString(majorityOf(replicas))
              : pair.base().defaultText();
      values.add(pair.describe(node, overrides, defaultText));
    }
    for (Setting<?> setting : ALL.subList(EFFECTIVE.size(), ALL.size())) {
      List<Synonym> synonyms = new ArrayList<>();
      if (overrides.containsKey(setting.name())) {
        synonyms.add(new Synonym(setting.name(), overrides.get(setting.name()), Source.TOPIC));
      }
      if (setting.defaultText() != null) {
        synonyms.add(new Synonym(setting.name(), setting.defaultText(), Source.DEFAULT));
      }
      if (!synonyms.isEmpty()) {
        values.add(SettingValue.strongestOf(setting, synonyms));
      }
    }
    return values;
  }

  static int majorityOf(int replicas) {
    return replicas / 2 + 1;
  }

  /** Checks the two compaction lags against each other, given texts that are each valid. */
  static void checkLags(Setting<?> min, Setting<?> max, Map<String, String> texts) {
    String least = texts.get(min.name());
    String most = texts.get(max.name());
    if (least != null && most != null && Long.parseLong(least) > Long.parseLong(most)) {
      throw new SettingsException(
          "%s is %s, but it cannot exceed %s, which is %s.".formatted(min, least, max, most));
    }
  }

  private <T> T get(Inherited<T> setting) {
    return setting.valueFor(node, overrides);
  }

  private @Nullable Compression compressionNamed(String name) {
    return switch (name) {
      case TopicDefaults.AS_PRODUCED -> null;
      case TopicDefaults.UNCOMPRESSED -> Compression.NONE;
      case "gzip" -> Compression.gzip().level(get(TopicDefaults.GZIP_LEVEL)).build();
      case "lz4" -> Compression.lz4().level(get(TopicDefaults.LZ4_LEVEL)).build();
      case "zstd" -> Compression.zstd().level(get(TopicDefaults.ZSTD_LEVEL)).build();
      default -> Compression.of(name).build();
    };
  }

  private static Setting<String> fixed(String name, Kind kind, String value, String reason) {
    return Setting.of(
        name, Format.only(kind, value, reason), value, "Always " + value + ": " + reason + ".");
  }

  private static <T> Setting<Optional<T>> stored(String name, Format<T> format, String why) {
    return Setting.optional(name, format, "unset", why);
  }
}
