package io.flotilla.node.kafka.api;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.SettingsChange;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.settings.Setting;
import io.flotilla.node.settings.SettingValue;
import io.flotilla.node.settings.TopicSettings;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Changes some settings of a topic, and leaves the rest (KIP-339). */
final class IncrementalAlterConfigsHandler extends Handler<IncrementalAlterConfigsRequestData> {
  private final Cluster cluster;

  IncrementalAlterConfigsHandler(Cluster cluster) {
    super(ApiKeys.INCREMENTAL_ALTER_CONFIGS, IncrementalAlterConfigsRequestData.class, 0, 1);
    this.cluster = cluster;
  }

  @Override
  CompletableFuture<IncrementalAlterConfigsResponseData> answer(
      IncrementalAlterConfigsRequestData body, Request request) {
    List<Alteration> alterations = body.resources().stream().map(it -> alterationOf(it)).toList();
    return Alteration.applyAll(alterations, cluster, body.validateOnly())
        .thenApply(outcomes -> outcomes.stream().map(it -> result(it)).toList())
        .thenApply(new IncrementalAlterConfigsResponseData()::setResponses);
  }

  private Alteration alterationOf(AlterConfigsResource resource) {
    List<String> keys = resource.configs().stream().map(AlterableConfig::name).toList();
    return new Alteration(
        resource.resourceType(), resource.resourceName(), keys, () -> changeOf(resource));
  }

  private SettingsChange changeOf(AlterConfigsResource resource) {
    Map<String, String> set = new HashMap<>();
    Set<String> removed = new HashSet<>();
    for (AlterableConfig config : resource.configs()) {
      AlterConfigOp.OpType operation = AlterConfigOp.OpType.forId(config.configOperation());
      if (operation == null) {
        throw Refusal.invalidRequest("No operation has the id " + config.configOperation() + ".");
      }
      if (operation == AlterConfigOp.OpType.DELETE) {
        removed.add(config.name());
        continue;
      }
      String value = Configs.requireValue(config.name(), config.value());
      if (operation != AlterConfigOp.OpType.SET) {
        Set<String> items = currentItems(resource.resourceName(), config.name());
        if (operation == AlterConfigOp.OpType.APPEND) {
          items.addAll(itemsOf(value));
        } else {
          items.removeAll(itemsOf(value));
        }
        value = String.join(",", items);
      }
      set.put(config.name(), value);
    }
    return SettingsChange.update(set, removed);
  }

  private Set<String> currentItems(String topicName, String key) {
    if (TopicSettings.named(key).kind() != Setting.Kind.LIST) {
      throw new Refusal(Errors.INVALID_CONFIG, key + " is not a list, so it can only be set.");
    }
    Topic topic = cluster.image().topic(topicName);
    if (topic == null) {
      throw Configs.missingTopic(topicName);
    }
    return itemsOf(
        cluster.settings(topic).describe().stream()
            .filter(value -> value.name().equals(key))
            .findFirst()
            .map(SettingValue::value)
            .orElse(null));
  }

  private static Set<String> itemsOf(@Nullable String list) {
    return Stream.ofNullable(list)
        .flatMap(text -> Arrays.stream(text.split(",")))
        .map(item -> item.strip().toLowerCase(Locale.ROOT))
        .filter(item -> !item.isEmpty())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static AlterConfigsResourceResponse result(Alteration.Outcome outcome) {
    return new AlterConfigsResourceResponse()
        .setResourceType(outcome.type())
        .setResourceName(outcome.name())
        .setErrorCode(outcome.errorCode())
        .setErrorMessage(outcome.errorMessage());
  }
}
