package io.flotilla.node.kafka.api;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.SettingsChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.AlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.AlterConfigsResponseData.AlterConfigsResourceResponse;
import org.apache.kafka.common.protocol.ApiKeys;

/** Replaces all the settings of a topic: one that is left out returns to its default. */
final class AlterConfigsHandler extends Handler<AlterConfigsRequestData> {
  private final Cluster cluster;

  AlterConfigsHandler(Cluster cluster) {
    super(ApiKeys.ALTER_CONFIGS, AlterConfigsRequestData.class, 0, 2);
    this.cluster = cluster;
  }

  @Override
  CompletableFuture<AlterConfigsResponseData> answer(
      AlterConfigsRequestData body, Request request) {
    List<Alteration> alterations = body.resources().stream().map(it -> alterationOf(it)).toList();
    return Alteration.applyAll(alterations, cluster, body.validateOnly())
        .thenApply(outcomes -> outcomes.stream().map(it -> result(it)).toList())
        .thenApply(new AlterConfigsResponseData()::setResponses);
  }

  private static Alteration alterationOf(AlterConfigsResource resource) {
    List<String> keys = resource.configs().stream().map(AlterableConfig::name).toList();
    return new Alteration(
        resource.resourceType(), resource.resourceName(), keys, () -> changeOf(resource));
  }

  private static SettingsChange changeOf(AlterConfigsResource resource) {
    Map<String, String> settings = new HashMap<>();
    for (AlterableConfig config : resource.configs()) {
      settings.put(config.name(), Configs.requireValue(config.name(), config.value()));
    }
    return SettingsChange.replaceAll(settings);
  }

  private static AlterConfigsResourceResponse result(Alteration.Outcome outcome) {
    return new AlterConfigsResourceResponse()
        .setResourceType(outcome.type())
        .setResourceName(outcome.name())
        .setErrorCode(outcome.errorCode())
        .setErrorMessage(outcome.errorMessage());
  }
}
