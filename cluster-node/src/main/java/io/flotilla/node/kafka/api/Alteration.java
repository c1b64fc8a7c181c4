package io.flotilla.node.kafka.api;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.metadata.SettingsChange;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.node.outcome.Parts;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * One resource's part of a request to alter settings, in either API.
 *
 * @param keys the settings that it names
 * @param change may refuse, and is asked only if the resource can be altered
 */
record Alteration(byte type, String name, List<String> keys, Supplier<SettingsChange> change) {
  /** These requests carry no timeout of their own. */
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  /** What to answer for one resource. */
  record Outcome(byte type, String name, short errorCode, @Nullable String errorMessage) {}

  /** Carries out each on its own, so that one refusal fails no other. */
  static CompletableFuture<List<Outcome>> applyAll(
      List<Alteration> alterations, Cluster cluster, boolean validateOnly) {
    Set<ConfigResource> repeated = Handler.repeated(alterations.stream().map(Alteration::resource));
    return Parts.all(
        alterations.stream()
            .map(
                it ->
                    Parts.attempt(() -> it.apply(cluster, repeated, validateOnly))
                        .handle((altered, failure) -> it.outcome(failure)))
            .toList());
  }

  private CompletableFuture<TopicSummary> apply(
      Cluster cluster, Set<ConfigResource> repeated, boolean validateOnly) {
    if (resource().type() == ConfigResource.Type.BROKER) {
      throw Refusal.invalidRequest(
          "A node's settings cannot be changed while it runs: edit its file and restart it.");
    }
    if (resource().type() != ConfigResource.Type.TOPIC) {
      throw Configs.noSuchResourceType();
    }
    if (repeated.contains(resource())) {
      throw Refusal.invalidRequest("The topic is listed twice.");
    }
    if (!Handler.repeated(keys.stream()).isEmpty()) {
      throw Refusal.invalidRequest("A setting is listed twice.");
    }
    return cluster.alterSettings(name, change.get(), validateOnly, TIMEOUT);
  }

  private ConfigResource resource() {
    return Configs.resource(type, name);
  }

  private Outcome outcome(@Nullable Throwable failure) {
    if (failure == null) {
      return new Outcome(type, name, Errors.NONE.code(), null);
    }
    Refusal refusal = Refusal.of(failure);
    return new Outcome(type, name, refusal.code(), refusal.getMessage());
  }
}
