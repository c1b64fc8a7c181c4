package io.flotilla.node.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.flotilla.node.settings.SettingValue.Source;
import io.flotilla.node.settings.SettingValue.Synonym;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
            tuple("retention.ms", "-1", Source.DEFAULT));
    assertThat(topic.describe().get(1).synonyms())
        .containsExactly(
            new Synonym("max.message.bytes", "100", Source.TOPIC),
            new Synonym("message.max.bytes", "500", Source.NODE),
            new Synonym("message.max.bytes", "1048588", Source.DEFAULT));
  }

  @Test
  void harmlessKafkaSettingsAreStoredInTheirUsualSpelling() {
    assertThat(
            TopicSettings.validate(
                Map.of("retention.ms", " +60000 ", "message.timestamp.type", "createtime")))
        .isEqualTo(Map.of("retention.ms", "60000", "message.timestamp.type", "CreateTime"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cleanup.policy         | compact       | does not compact
          message.timestamp.type | LogAppendTime | must be CreateTime
          compression.type       | zstd          | stored as the producer sent them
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
