package io.flotilla.node.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.flotilla.log.LogPolicy;
import io.flotilla.log.LogPolicy.Compaction;
import io.flotilla.node.settings.SettingValue.Source;
import io.flotilla.node.settings.SettingValue.Synonym;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.compress.Compression;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopicSettingsTest {
  private static final Settings DEFAULTS = Settings.of(Map.of());

  @ParameterizedTest
  @CsvSource({"1,1", "2,2", "3,2", "4,3", "5,3"})
  void minInsyncReplicasDefaultsToAMajority(int replicas, int majority) {
    assertThat(TopicSettings.of(DEFAULTS, Map.of(), replicas).minInsyncReplicas())
        .isEqualTo(majority);
  }

  @Test
  void aTopicsOwnValueBeatsTheNodesWhichBeatsTheDefault() {
    Settings node = Settings.of(Map.of("min.insync.replicas", "3", "message.max.bytes", "500"));
    TopicSettings topic = TopicSettings.of(node, Map.of("max.message.bytes", "100"), 3);

    assertThat(topic.minInsyncReplicas()).isEqualTo(3);
    assertThat(topic.maxMessageBytes()).isEqualTo(100);
    assertThat(topic.describe())
        .extracting(SettingValue::name, SettingValue::value, SettingValue::source)
        .contains(
            tuple("min.insync.replicas", "3", Source.NODE),
            tuple("max.message.bytes", "100", Source.TOPIC),
            tuple("retention.ms", "604800000", Source.DEFAULT));
    assertThat(topic.describe().get(1).synonyms())
        .containsExactly(
            new Synonym("max.message.bytes", "100", Source.TOPIC),
            new Synonym("message.max.bytes", "500", Source.NODE),
            new Synonym("message.max.bytes", "1048588", Source.DEFAULT));
  }

  @Test
  void valuesAreStoredInTheirUsualSpelling() {
    assertThat(
            TopicSettings.validate(
                Map.of(
                    "retention.ms", " +60000 ",
                    "message.timestamp.type", "createtime",
                    "cleanup.policy", "Compact, delete")))
        .isEqualTo(
            Map.of(
                "retention.ms", "60000",
                "message.timestamp.type", "CreateTime",
                "cleanup.policy", "compact,delete"));
  }

  @Test
  void withNoSettingsALogKeepsAWeekAsInKafka() {
    long week = Duration.ofDays(7).toMillis();

    assertThat(TopicSettings.of(DEFAULTS, Map.of(), 1).logPolicy())
        .isEqualTo(new LogPolicy(1 << 30, week, week, -1, null));
  }

  @Test
  void aLogGetsEachOfItsNodesDefaults() {
    Settings node =
        SettingsTest.of(
            "log.cleanup.policy=compact,delete log.segment.bytes=2048 log.roll.hours=1"
                + " log.retention.ms=3 log.retention.bytes=4 log.cleaner.min.cleanable.ratio=0.25"
                + " log.cleaner.min.compaction.lag.ms=5 log.cleaner.max.compaction.lag.ms=6"
                + " log.cleaner.delete.retention.ms=7");

    assertThat(TopicSettings.of(node, Map.of(), 1).logPolicy())
        .isEqualTo(new LogPolicy(2048, 3_600_000, 3, 4, new Compaction(0.25, 5, 6, 7)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"compact", ""})
  void retentionAppliesOnlyIfThePolicyDeletes(String policy) {
    Map<String, String> own =
        Map.of("cleanup.policy", policy, "retention.ms", "1", "retention.bytes", "1");

    assertThat(TopicSettings.of(DEFAULTS, own, 1).logPolicy())
        .extracting(LogPolicy::retentionMillis, LogPolicy::retentionBytes)
        .containsOnly(LogPolicy.UNLIMITED);
  }

  @ParameterizedTest
  @CsvSource({
    "log.retention.hours=2, 7200000",
    "log.retention.hours=-1, -1",
    "log.retention.hours=2 log.retention.minutes=3, 180000",
    "log.retention.hours=2 log.retention.minutes=3 log.retention.ms=-1, -1"
  })
  void theFinestUnitOfRetentionWins(String keys, long millis) {
    assertThat(TopicSettings.of(SettingsTest.of(keys), Map.of(), 1).logPolicy().retentionMillis())
        .isEqualTo(millis);
  }

  @Test
  void retentionIsDescribedInMillisecondsAndEachSynonymInItsOwnUnit() {
    Settings node = SettingsTest.of("log.retention.minutes=3 log.retention.hours=2");

    assertThat(TopicSettings.of(node, Map.of(), 1).describe())
        .filteredOn(value -> value.name().equals("retention.ms"))
        .extracting(SettingValue::value, SettingValue::source, SettingValue::synonyms)
        .containsExactly(
            tuple(
                "180000",
                Source.NODE,
                List.of(
                    new Synonym("log.retention.minutes", "3", Source.NODE),
                    new Synonym("log.retention.hours", "2", Source.NODE),
                    new Synonym("log.retention.hours", "168", Source.DEFAULT))));
  }

  @Test
  void aCodecTakesItsOwnLevel() {
    Map<String, String> own =
        Map.of(
            "compression.type", "zstd",
            "compression.zstd.level", "7",
            "compression.gzip.level", "1");

    assertThat(TopicSettings.of(DEFAULTS, own, 1).compression())
        .isEqualTo(Compression.zstd().level(7).build());
    assertThat(TopicSettings.of(DEFAULTS, Map.of(), 1).compression()).isNull();
  }

  @Test
  void theLeastCompactionLagCannotExceedTheGreatest() {
    Map<String, String> lags = Map.of("min.compaction.lag.ms", "2", "max.compaction.lag.ms", "1");

    assertThatExceptionOfType(SettingsException.class)
        .isThrownBy(() -> TopicSettings.validate(lags))
        .withMessageContainingAll("min.compaction.lag.ms", "max.compaction.lag.ms");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cleanup.policy         | compact,purge | must be delete, compact
          cleanup.policy         |               | has no value
          message.timestamp.type | now           | must be CreateTime or LogAppendTime
          compression.type       | none          | uncompressed, gzip
          compression.gzip.level | 0             | from 1 to 9, or -1
          remote.storage.enable  | true          | no tiered storage
          log.retention.ms       | 1             | did you mean retention.ms?
          retention.ms           | a week        | must be a whole number
          min.insync.replicas    | 0             | from 1
          max.message.bytes      |               | has no value
          retension.ms           | 1             | did you mean retention.ms?
          colour                 | red           | is not a topic setting
          """)
  void refusesByName(String key, String value, String cause) {
    assertThatExceptionOfType(SettingsException.class)
        .isThrownBy(() -> TopicSettings.validate(Collections.singletonMap(key, value)))
        .withMessageContainingAll(key, cause);
  }
}
