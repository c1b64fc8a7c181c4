package io.flotilla.node.settings;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.flotilla.log.LogPolicy;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.node.settings.Setting.Kind;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;

/** Each topic setting that has an effect, with its node-wide default, under Kafka's two names. */
final class TopicDefaults {
  static final String AS_PRODUCED = "producer";
  static final String UNCOMPRESSED = "uncompressed";

  private static final String RETENTION =
      "A segment is deleted once its latest timestamp is this old; -1 means never.";
  private static final String ROLL = "How long after its first write a segment is closed.";

  static final Inherited<Optional<Integer>> MIN_INSYNC_REPLICAS =
      Inherited.from(
          Setting.optional(
              "min.insync.replicas",
              Format.integerFrom(1),
              "a majority of the topic's replicas",
              "How many replicas must sync a batch before acks=all is answered. A majority always"
                  + " must."),
          "min.insync.replicas");

  static final Inherited<Integer> MAX_MESSAGE_BYTES =
      pair(
          "max.message.bytes",
          "message.max.bytes",
          Format.integer(0, ReplicatedLog.MAX_BATCH_BYTES),
          1_048_588,
          "The largest record batch that a topic takes, both as sent and as stored.");

  static final Inherited<Cleanup> CLEANUP_POLICY =
      pair(
          "cleanup.policy",
          "log.cleanup.policy",
          Cleanup.FORMAT,
          "delete",
          "With delete, retention applies. With compact, only the latest record of a key is sure to"
              + " stay.");

  static final Inherited<Long> RETENTION_MS =
      new Inherited<>(
          Setting.optional("retention.ms", Format.longFrom(-1), "7 days", RETENTION),
          List.of(
              unset("log.retention.ms", retentionIn(MILLISECONDS), RETENTION),
              unset("log.retention.minutes", retentionIn(MINUTES), RETENTION)),
          Setting.of("log.retention.hours", retentionIn(HOURS), 168, RETENTION));

  static final Inherited<Long> RETENTION_BYTES =
      pair(
          "retention.bytes",
          "log.retention.bytes",
          Format.of(Kind.LONG, "a whole number", Long::parseLong)
              .map(bytes -> Math.max(bytes, LogPolicy.UNLIMITED)),
          LogPolicy.UNLIMITED,
          "A partition's oldest segment is deleted while the others hold this much; below 0, never.");

  static final Inherited<Integer> SEGMENT_BYTES =
      pair(
          "segment.bytes",
          "log.segment.bytes",
          Format.integerFrom(1024).map(bytes -> Math.min(bytes, LogPolicy.MAX_SEGMENT_BYTES)),
          LogPolicy.MAX_SEGMENT_BYTES,
          "The size past which a partition starts a new segment. More than 1 GiB counts as 1 GiB.");

  static final Inherited<Long> SEGMENT_MS =
      new Inherited<>(
          Setting.optional("segment.ms", Format.longFrom(1), "7 days", ROLL),
          List.of(unset("log.roll.ms", Format.longFrom(1), ROLL)),
          Setting.of("log.roll.hours", Format.integerFrom(1).map(HOURS::toMillis), 168, ROLL));

  static final Inherited<Double> MIN_DIRTY_RATIO =
      pair(
          "min.cleanable.dirty.ratio",
          "log.cleaner.min.cleanable.ratio",
          Format.ratio(),
          0.5,
          "The share of the closed segments that must be uncompacted before compaction runs.");

  static final Inherited<Long> MIN_COMPACTION_LAG_MS =
      pair(
          "min.compaction.lag.ms",
          "log.cleaner.min.compaction.lag.ms",
          Format.longFrom(0),
          0,
          "No record is compacted until its timestamp is this old.");

  static final Inherited<Long> MAX_COMPACTION_LAG_MS =
      pair(
          "max.compaction.lag.ms",
          "log.cleaner.max.compaction.lag.ms",
          Format.longFrom(1),
          Long.MAX_VALUE,
          "A record that was written this long ago is compacted whatever the ratio.");

  static final Inherited<Long> DELETE_RETENTION_MS =
      pair(
          "delete.retention.ms",
          "log.cleaner.delete.retention.ms",
          Format.longFrom(0),
          86_400_000,
          "How long a tombstone stays, at least, after its first compaction.");

  static final Inherited<TimestampType> TIMESTAMP_TYPE =
      pair(
          "message.timestamp.type",
          "log.message.timestamp.type",
          Format.oneOf(TimestampType.CREATE_TIME.name, TimestampType.LOG_APPEND_TIME.name)
              .map(TimestampType::forName),
          TimestampType.CREATE_TIME.name,
          "Whether a record keeps its producer's timestamp, or gets the leader's.");

  static final Inherited<Long> TIMESTAMP_BEFORE_MAX_MS =
      pair(
          "message.timestamp.before.max.ms",
          "log.message.timestamp.before.max.ms",
          Format.longFrom(0),
          Long.MAX_VALUE,
          "How far a producer's timestamp may lie in the past.");

  static final Inherited<Long> TIMESTAMP_AFTER_MAX_MS =
      pair(
          "message.timestamp.after.max.ms",
          "log.message.timestamp.after.max.ms",
          Format.longFrom(0),
          3_600_000,
          "How far a producer's timestamp may lie in the future.");

  static final Inherited<String> COMPRESSION_TYPE =
      pair(
          "compression.type",
          "compression.type",
          Format.oneOf(AS_PRODUCED, UNCOMPRESSED, "gzip", "snappy", "lz4", "zstd"),
          AS_PRODUCED,
          "The codec of stored batches. The leader recompresses a batch that comes in another.");

  static final Inherited<Integer> GZIP_LEVEL = level(CompressionType.GZIP);
  static final Inherited<Integer> LZ4_LEVEL = level(CompressionType.LZ4);
  static final Inherited<Integer> ZSTD_LEVEL = level(CompressionType.ZSTD);

  /** In the order of the reference page. */
  static final List<Inherited<?>> ALL =
      List.of(
          MIN_INSYNC_REPLICAS,
          MAX_MESSAGE_BYTES,
          CLEANUP_POLICY,
          RETENTION_MS,
          RETENTION_BYTES,
          SEGMENT_BYTES,
          SEGMENT_MS,
          MIN_DIRTY_RATIO,
          MIN_COMPACTION_LAG_MS,
          MAX_COMPACTION_LAG_MS,
          DELETE_RETENTION_MS,
          TIMESTAMP_TYPE,
          TIMESTAMP_BEFORE_MAX_MS,
          TIMESTAMP_AFTER_MAX_MS,
          COMPRESSION_TYPE,
          GZIP_LEVEL,
          LZ4_LEVEL,
          ZSTD_LEVEL);

  static final List<Setting<?>> NODE_SETTINGS =
      ALL.stream().flatMap(pair -> pair.nodeSettings().stream()).toList();

  private TopicDefaults() {}

  private static <T> Inherited<T> pair(
      String onTopic, String onNode, Format<T> format, Object byDefault, String documentation) {
    return Inherited.from(Setting.of(onNode, format, byDefault, documentation), onTopic);
  }

  private static Setting<Optional<Long>> unset(String name, Format<Long> format, String meaning) {
    return Setting.optional(name, format, "unset", meaning);
  }

  /** As in Kafka, a node refuses 0, which reads like "no limit" and would delete everything. */
  private static Format<Long> retentionIn(TimeUnit unit) {
    return Format.of(
        unit == MILLISECONDS ? Kind.LONG : Kind.INT,
        "a whole number from 1, or -1 for no limit",
        text -> {
          long count = unit == MILLISECONDS ? Long.parseLong(text) : Integer.parseInt(text);
          Format.require(count > 0 || count == LogPolicy.UNLIMITED);
          return count > 0 ? unit.toMillis(count) : LogPolicy.UNLIMITED;
        });
  }

  private static Inherited<Integer> level(CompressionType codec) {
    String name = "compression." + codec.name + ".level";
    Format<Integer> range = Format.integer(codec.minLevel(), codec.maxLevel());
    int usual = codec.defaultLevel();
    return pair(
        name,
        name,
        usual < codec.minLevel() ? range.or(usual) : range,
        usual,
        "The level at which the leader recompresses to " + codec.name + ".");
  }
}
