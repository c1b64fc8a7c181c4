package io.flotilla.node.settings;

import static java.util.stream.Collectors.toUnmodifiableMap;

import io.flotilla.log.ReplicatedLog;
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
import org.jspecify.annotations.Nullable;

/**
 * The settings in effect for one topic on one node: the topic's own, then the node's, then the
 * defaults. Immutable, and cheap to read on every request.
 */
public final class TopicSettings {
  static final String NO_COMPACTION = "Flotilla does not compact";
  static final String NO_RECOMPRESSION = "batches are stored as the producer sent them";
  static final String NO_APPEND_TIME = "records keep the producer's timestamps";
  static final String NO_UNCLEAN_LEADER = "only a replica with every committed record can lead";
  static final String NO_TIERS = "Flotilla has no tiered storage";

  private static final String NOT_DELETED = "No effect: records are never deleted.";
  private static final String NOT_COMPACTED = "No effect: it applies to compacted topics.";
  private static final String NODE_LAYOUT = "No effect: the node lays out its files.";
  private static final String SYNC_BY_ACKS = "No effect: acks decides if a reply waits for a sync.";

  public static final Setting<Optional<Integer>> MIN_INSYNC_REPLICAS =
      Setting.optional(
          "min.insync.replicas",
          Format.integerFrom(1),
          "the node's `min.insync.replicas`",
          NodeSettings.MIN_INSYNC_REPLICAS.documentation());

  public static final Setting<Optional<Integer>> MAX_MESSAGE_BYTES =
      Setting.optional(
          "max.message.bytes",
          Format.integer(0, ReplicatedLog.MAX_BATCH_BYTES),
          "the node's `message.max.bytes`",
          NodeSettings.MESSAGE_MAX_BYTES.documentation());

  /** The settings that change what a topic does. */
  static final List<Setting<?>> EFFECTIVE = List.of(MIN_INSYNC_REPLICAS, MAX_MESSAGE_BYTES);

  /** Kafka's settings that are accepted only with the value that says what Flotilla does. */
  static final List<Setting<?>> FIXED =
      List.of(
          fixed("cleanup.policy", Kind.LIST, "delete", NO_COMPACTION),
          fixed("compression.type", Kind.STRING, "producer", NO_RECOMPRESSION),
          fixed("message.timestamp.type", Kind.STRING, "CreateTime", NO_APPEND_TIME),
          fixed("unclean.leader.election.enable", Kind.BOOLEAN, "false", NO_UNCLEAN_LEADER),
          fixed("remote.storage.enable", Kind.BOOLEAN, "false", NO_TIERS));

  /** Kafka's settings that are stored and described, since no record is lost by ignoring them. */
  static final List<Setting<?>> STORED =
      List.of(
          Setting.of("retention.ms", Format.longFrom(-1), -1, NOT_DELETED),
          Setting.of("retention.bytes", Format.longFrom(-1), -1, NOT_DELETED),
          stored("file.delete.delay.ms", Format.longFrom(0), NOT_DELETED),
          stored("delete.retention.ms", Format.longFrom(0), NOT_COMPACTED),
          stored("min.compaction.lag.ms", Format.longFrom(0), NOT_COMPACTED),
          stored("max.compaction.lag.ms", Format.longFrom(1), NOT_COMPACTED),
          stored("min.cleanable.dirty.ratio", Format.ratio(), NOT_COMPACTED),
          stored("segment.bytes", Format.integerFrom(1 << 20), NODE_LAYOUT),
          stored("segment.ms", Format.longFrom(1), NODE_LAYOUT),
          stored("segment.jitter.ms", Format.longFrom(0), NODE_LAYOUT),
          stored("segment.index.bytes", Format.integerFrom(4), NODE_LAYOUT),
          stored("index.interval.bytes", Format.integerFrom(0), NODE_LAYOUT),
          stored("preallocate", Format.trueOrFalse(), NODE_LAYOUT),
          stored("flush.messages", Format.longFrom(1), SYNC_BY_ACKS),
          stored("flush.ms", Format.longFrom(0), SYNC_BY_ACKS));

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

  private TopicSettings(Settings node, Map<String, String> overrides, int replicas) {
    this.node = node;
    this.overrides = Map.copyOf(overrides);
    this.replicas = replicas;
    minInsyncReplicas =
        MIN_INSYNC_REPLICAS
            .read(overrides.get(MIN_INSYNC_REPLICAS.name()))
            .or(() -> node.get(NodeSettings.MIN_INSYNC_REPLICAS))
            .orElse(majorityOf(replicas));
    maxMessageBytes =
        MAX_MESSAGE_BYTES
            .read(overrides.get(MAX_MESSAGE_BYTES.name()))
            .orElse(node.get(NodeSettings.MESSAGE_MAX_BYTES));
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
    wanted.forEach((key, text) -> checked.put(key, named(key).canonical(text == null ? "" : text)));
    return Collections.unmodifiableSortedMap(checked);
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
              + Spelling.meant(key, BY_NAME.keySet())
                  .map(meant -> ": did you mean " + meant + "?")
                  .orElse("."));
    }
    return setting;
  }

  public int minInsyncReplicas() {
    return minInsyncReplicas;
  }

  public int maxMessageBytes() {
    return maxMessageBytes;
  }

  /** Every topic setting that has a value. */
  public List<SettingValue> describe() {
    List<SettingValue> values = new ArrayList<>();
    for (Setting<?> setting : ALL) {
      List<Synonym> synonyms = new ArrayList<>();
      if (overrides.containsKey(setting.name())) {
        synonyms.add(new Synonym(setting.name(), overrides.get(setting.name()), Source.TOPIC));
      }
      synonyms.addAll(fallbacks(setting));
      if (!synonyms.isEmpty()) {
        values.add(SettingValue.strongestOf(setting, synonyms));
      }
    }
    return values;
  }

  static int majorityOf(int replicas) {
    return replicas / 2 + 1;
  }

  private List<Synonym> fallbacks(Setting<?> setting) {
    if (setting.equals(MIN_INSYNC_REPLICAS)) {
      return node.synonyms(
          NodeSettings.MIN_INSYNC_REPLICAS, Integer.toString(majorityOf(replicas)));
    }
    if (setting.equals(MAX_MESSAGE_BYTES)) {
      return node.synonyms(
          NodeSettings.MESSAGE_MAX_BYTES, NodeSettings.MESSAGE_MAX_BYTES.defaultText());
    }
    return setting.defaultText() == null
        ? List.of()
        : List.of(new Synonym(setting.name(), setting.defaultText(), Source.DEFAULT));
  }

  private static Setting<String> fixed(String name, Kind kind, String value, String reason) {
    return Setting.of(
        name, Format.only(kind, value, reason), value, "Always " + value + ": " + reason + ".");
  }

  private static <T> Setting<Optional<T>> stored(String name, Format<T> format, String why) {
    return Setting.optional(name, format, "unset", why);
  }
}
