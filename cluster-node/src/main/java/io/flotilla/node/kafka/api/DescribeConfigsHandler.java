package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.settings.Setting;
import io.flotilla.node.settings.SettingValue;
import io.flotilla.node.settings.Settings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsSynonym;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;

/** Describes the settings of topics and of this node, with the source of each value (KIP-226). */
final class DescribeConfigsHandler extends Handler<DescribeConfigsRequestData> {
  private final Settings settings;
  private final Cluster cluster;

  DescribeConfigsHandler(Settings settings, Cluster cluster) {
    super(ApiKeys.DESCRIBE_CONFIGS, DescribeConfigsRequestData.class, 1, 4);
    this.settings = settings;
    this.cluster = cluster;
  }

  @Override
  CompletableFuture<DescribeConfigsResponseData> answer(
      DescribeConfigsRequestData body, Request request) {
    return completedFuture(
        new DescribeConfigsResponseData()
            .setResults(body.resources().stream().distinct().map(it -> result(it, body)).toList()));
  }

  private DescribeConfigsResult result(
      DescribeConfigsResource wanted, DescribeConfigsRequestData body) {
    DescribeConfigsResult result =
        new DescribeConfigsResult()
            .setResourceType(wanted.resourceType())
            .setResourceName(wanted.resourceName())
            .setErrorMessage(null);
    ConfigResource resource = Configs.resource(wanted.resourceType(), wanted.resourceName());
    boolean readOnly = resource.type() != ConfigResource.Type.TOPIC;
    List<String> keys = wanted.configurationKeys();
    try {
      for (SettingValue value : valuesOf(resource)) {
        if (keys == null || keys.isEmpty() || keys.contains(value.name())) {
          result.configs().add(describe(value, body).setReadOnly(readOnly));
        }
      }
      return result;
    } catch (Refusal e) {
      return result.setErrorCode(e.code()).setErrorMessage(e.getMessage());
    }
  }

  private List<SettingValue> valuesOf(ConfigResource resource) {
    return switch (resource.type()) {
      case TOPIC -> topicValues(resource.name());
      case BROKER -> nodeValues(resource.name());
      default -> throw Configs.noSuchResourceType();
    };
  }

  private List<SettingValue> topicValues(String name) {
    Topic topic = cluster.image().topic(name);
    if (topic == null) {
      throw Configs.missingTopic(name);
    }
    return cluster.settings(topic).describe();
  }

  private List<SettingValue> nodeValues(String nodeId) {
    if (nodeId.isEmpty()) {
      // This asks for the defaults that were changed for the whole cluster while it ran.
      return List.of();
    }
    if (!nodeId.equals(Integer.toString(cluster.nodeId()))) {
      throw Refusal.invalidRequest(
          "This is node " + cluster.nodeId() + ": ask node " + nodeId + " for its own settings.");
    }
    return settings.describe();
  }

  private static DescribeConfigsResourceResult describe(
      SettingValue value, DescribeConfigsRequestData body) {
    DescribeConfigsResourceResult described =
        new DescribeConfigsResourceResult()
            .setName(value.name())
            .setValue(value.value())
            .setConfigSource(Configs.sourceId(value.source()))
            .setConfigType(typeOf(value.setting().kind()).id())
            .setDocumentation(body.includeDocumentation() ? value.setting().documentation() : null);
    if (body.includeSynonyms()) {
      described.setSynonyms(value.synonyms().stream().map(it -> describe(it)).toList());
    }
    return described;
  }

  private static DescribeConfigsSynonym describe(SettingValue.Synonym synonym) {
    return new DescribeConfigsSynonym()
        .setName(synonym.name())
        .setValue(synonym.value())
        .setSource(Configs.sourceId(synonym.source()));
  }

  private static ConfigType typeOf(Setting.Kind kind) {
    return switch (kind) {
      case BOOLEAN -> ConfigType.BOOLEAN;
      case STRING -> ConfigType.STRING;
      case INT -> ConfigType.INT;
      case LONG -> ConfigType.LONG;
      case DOUBLE -> ConfigType.DOUBLE;
      case LIST -> ConfigType.LIST;
    };
  }
}
