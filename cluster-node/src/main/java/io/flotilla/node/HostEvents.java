package io.flotilla.node;

import io.flotilla.log.HostListener;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.Restoration;
import io.flotilla.node.cluster.core.Core;
import io.flotilla.node.console.ConsoleFront;
import io.flotilla.node.grpc.GrpcFront;
import io.flotilla.node.health.Health;
import io.flotilla.node.lag.LagAnswers;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Passes what the log host reports to the core. The host comes first, so its earliest reports wait
 * here until the core exists.
 */
final class HostEvents implements HostListener {
  private final CompletableFuture<Core> core = new CompletableFuture<>();
  private final CompletableFuture<LagAnswers> lag = new CompletableFuture<>();
  private final CompletableFuture<GrpcFront> grpc = new CompletableFuture<>();
  private final CompletableFuture<ConsoleFront> console = new CompletableFuture<>();
  private final Health health;
  private final Consumer<Throwable> onFault;

  HostEvents(Health health, Consumer<Throwable> onFault) {
    this.health = health;
    this.onFault = onFault;
  }

  void deliverTo(Core target, LagAnswers lagAnswers, GrpcFront front, ConsoleFront consoleFront) {
    console.complete(consoleFront);
    grpc.complete(front);
    lag.complete(lagAnswers);
    core.complete(target);
  }

  @Override
  public void leadershipChanged(LogId id, Leadership leadership) {
    core.thenAccept(it -> it.leadershipChanged(id, leadership));
  }

  @Override
  public void reachabilityChanged(int nodeId, boolean reachable) {
    health.reachabilityChanged();
    core.thenAccept(Core::reachabilityChanged);
  }

  @Override
  public void restored(LogId id, Restoration how) {
    core.thenAccept(it -> it.restored(id, how));
  }

  @Override
  public void beyondRepair(LogId id, String reason) {
    core.thenAccept(it -> it.beyondRepair(id, reason));
  }

  @Override
  public void directoryFailed(Path directory, Set<LogId> replicas) {
    core.thenAccept(it -> it.directoryFailed(directory, replicas));
  }

  @Override
  public CompletableFuture<byte[]> called(int fromNodeId, byte[] request) {
    if (GrpcFront.takes(request)) {
      return grpc.thenCompose(it -> it.answer(request));
    }
    if (ConsoleFront.takes(request)) {
      return console.thenCompose(it -> it.answer(request));
    }
    return LagAnswers.takes(request)
        ? lag.thenCompose(it -> it.answer(request))
        : core.thenCompose(it -> it.called(request));
  }

  @Override
  public void failed(Throwable cause) {
    onFault.accept(cause);
  }
}
