package io.flotilla.node.kafka.api;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.SettingsChange;
import io.flotilla.node.metadata.TopicSummary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.AlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.AlterConfigsResponseData.AlterConfigsResourceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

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
    Set<ConfigResource> repeated = repeated(body.resources().stream().map(it -> keyOf(it)));
    List<CompletableFuture<AlterConfigsResourceResponse>> results = new ArrayList<>();
    for (AlterConfigsResource resource : body.resources()) {
      results.add(
          attempt(() -> alter(resource, repeated, body.validateOnly()))
              .handle((altered, failure) -> result(resource, failure)));
    }
    return all(results).thenApply(new AlterConfigsResponseData()::setResponses);
  }

  private CompletableFuture<TopicSummary> alter(
      AlterConfigsResource resource, Set<ConfigResource> repeated, boolean validateOnly) {
    Configs.checkAlterable(
        keyOf(resource), repeated, resource.configs().stream().map(AlterableConfig::name));
    return cluster.alterSettings(
        resource.resourceName(), changeOf(resource), validateOnly, Configs.ALTER_TIMEOUT);
  }

  private static SettingsChange changeOf(AlterConfigsResource resource) {
    Map<String, String> settings = new HashMap<>();
    for (AlterableConfig config : resource.configs()) {
      settings.put(config.name(), Configs.requireValue(config.name(), config.value()));
    }
    return SettingsChange.replaceAll(settings);
  }

  private static ConfigResource keyOf(AlterConfigsResource resource) {
    return Configs.resource(resource.resourceType(), resource.resourceName());
  }

  private static AlterConfigsResourceResponse result(
      AlterConfigsResource resource, @Nullable Throwable failure) {
    Refusal refusal = failure == null ? null : Refusal.of(failure);
    return new AlterConfigsResourceResponse()
        .setResourceType(resource.resourceType())
        .setResourceName(resource.resourceName())
        .setErrorCode(refusal == null ? Errors.NONE.code() : refusal.code())
        .setErrorMessage(refusal == null ? null : refusal.getMessage());
  }
}
