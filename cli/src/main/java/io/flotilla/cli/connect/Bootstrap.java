package io.flotilla.cli.connect;

import io.flotilla.cli.connect.Probe.Finding;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Words;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.client.ClientOptions;
import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.settings.GrpcSettings;
import io.flotilla.node.settings.SettingsSources;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The addresses at which a command looks for its cluster.
 *
 * @param origin the option or the variable that named them; null for the local cluster's
 */
record Bootstrap(List<String> addresses, @Nullable String origin) {
  static final String OPTION = "--bootstrap";

  /** All three, so that commands go on working while the first node is down. */
  private static final List<String> USUAL =
      List.of("127.0.0.1:9192", "127.0.0.1:9193", "127.0.0.1:9194");

  /** How long a node that has answered waits for one that was named before it. */
  private static final Duration PREFERENCE = Duration.ofMillis(250);

  private record Answer(String address, Finding finding) {}

  /** The option beats the environment, which beats the files of the local cluster. */
  static Bootstrap choose(
      @Nullable String option, Map<String, String> environment, LocalCluster local) {
    if (option != null) {
      return parse(option, OPTION);
    }
    String variable = environment.getOrDefault(SettingsSources.BOOTSTRAP_VARIABLE, "");
    if (!variable.isBlank()) {
      return parse(variable, SettingsSources.BOOTSTRAP_VARIABLE);
    }
    List<String> addresses =
        local.nodeIds().stream()
            .filter(id -> Files.exists(local.node(id).settingsFile()))
            .map(local::grpcAddress)
            .toList();
    return new Bootstrap(addresses.isEmpty() ? USUAL : addresses, null);
  }

  private static Bootstrap parse(String text, String origin) {
    try {
      return new Bootstrap(ClientOptions.of(text).bootstrap(), origin);
    } catch (IllegalArgumentException e) {
      throw new WrongUsage(origin + ": " + Words.clause(String.valueOf(e.getMessage())));
    }
  }

  /** The addresses, starting with one that speaks gRPC. If none does, it fails and says why. */
  List<String> reachable() {
    Answer best = probe();
    if (best.finding() != Finding.GRPC) {
      throw new Failure(explain(best));
    }
    List<String> ordered = new ArrayList<>(addresses);
    ordered.remove(best.address());
    ordered.add(0, best.address());
    return ordered;
  }

  /**
   * Asks all at once, so that neither a frozen node nor a slow name server holds up the rest. An
   * earlier address is preferred, so that one command after another sees the same node's view.
   */
  private Answer probe() {
    CompletableFuture<Boolean> impatience = new CompletableFuture<>();
    List<CompletableFuture<Answer>> probes = addresses.stream().map(Bootstrap::probe).toList();
    for (CompletableFuture<Answer> probe : probes) {
      probe.thenAccept(
          answer -> {
            if (answer.finding() == Finding.GRPC) {
              impatience.completeOnTimeout(true, PREFERENCE.toMillis(), TimeUnit.MILLISECONDS);
            }
          });
    }
    for (CompletableFuture<Answer> probe : probes) {
      CompletableFuture.anyOf(probe, impatience).join();
      if (probe.isDone() && probe.join().finding() == Finding.GRPC) {
        return probe.join();
      }
    }
    return probes.stream()
        .map(CompletableFuture::join)
        .min(Comparator.comparing(Answer::finding))
        .orElseThrow();
  }

  private static CompletableFuture<Answer> probe(String address) {
    return CompletableFuture.supplyAsync(
            () -> Probe.of(address), task -> new Thread(task, "flotilla-probe").start())
        .completeOnTimeout(Finding.SILENCE, Probe.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .thenApply(finding -> new Answer(address, finding));
  }

  private String explain(Answer answer) {
    String address = answer.address();
    int colon = address.lastIndexOf(':');
    String host = address.substring(0, colon);
    int grpcPort = Integer.parseInt(address.substring(colon + 1)) + GrpcSettings.PORT_DISTANCE;
    String named = origin == null ? OPTION : origin;
    return switch (answer.finding()) {
      case KAFKA ->
          "%s is a Kafka port, and this command speaks gRPC: try %s %s:%d, the usual port for that."
              .formatted(address, OPTION, host, grpcPort);
      case STRANGER ->
          "What listens at %s does not speak gRPC: give %s a node's gRPC port, by default 9192."
              .formatted(address, named);
      case UNKNOWN_HOST -> "There is no host named %s: check %s.".formatted(host, named);
      case SILENCE ->
          "%s did not answer within %d seconds: check %s, the node, and any firewall on the way."
              .formatted(address, Probe.TIMEOUT.toSeconds(), named);
      default ->
          "No cluster is running at %s: start one with `%s`, or give %s the address of another."
              .formatted(Words.some(addresses), Words.command("local up --detach"), named);
    };
  }
}
