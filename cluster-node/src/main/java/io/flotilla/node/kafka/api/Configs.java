package io.flotilla.node.kafka.api;

import io.flotilla.node.metadata.TopicNames;
import io.flotilla.node.settings.SettingValue;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.jspecify.annotations.Nullable;

/** What the APIs that describe and alter settings have in common. */
final class Configs {
  private Configs() {}

  static byte sourceId(SettingValue.Source source) {
    return switch (source) {
      case TOPIC -> ConfigSource.TOPIC_CONFIG.id();
      case NODE -> ConfigSource.STATIC_BROKER_CONFIG.id();
      case DEFAULT -> ConfigSource.DEFAULT_CONFIG.id();
    };
  }

  static ConfigResource resource(byte type, String name) {
    return new ConfigResource(ConfigResource.Type.forId(type), name);
  }

  /** The refusal for a name that no topic has. */
  static Refusal missingTopic(String name) {
    return TopicNames.problemWith(name)
        .map(problem -> new Refusal(Errors.INVALID_TOPIC_EXCEPTION, problem))
        .orElseGet(
            () ->
                new Refusal(
                    Errors.UNKNOWN_TOPIC_OR_PARTITION, "Topic '" + name + "' does not exist."));
  }

  static Refusal noSuchResourceType() {
    return Refusal.invalidRequest("Only topics and brokers have settings in Flotilla.");
  }

  static String requireValue(String key, @Nullable String value) {
    if (value == null) {
      throw Refusal.invalidRequest("The setting " + key + " has no value.");
    }
    return value;
  }
}
