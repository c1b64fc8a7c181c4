package io.flotilla.node.coordinator.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.flotilla.log.ReplicatedLog;
import io.flotilla.node.coordinator.CoordinatorException;
import io.flotilla.node.coordinator.StateMachine;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.outcome.Causes;
import io.flotilla.node.partition.LedPartition;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link Shard} for each partition of an internal topic that this node leads, and takes
 * calls to them. Any thread may call it, and the coordinator's thread owns the shards. A future
 * completes on that thread, and fails with a {@link CoordinatorException} or the machine's refusal.
 */
public final class Shards<E, M extends StateMachine<E>> {
  private static final Duration TICK = Duration.ofMillis(100);
  private static final int MAX_CALLS = 100_000;

  private final Surroundings node;
  private final Blueprint<E, M> blueprint;
  private final Locator locator;
  private final Map<Integer, Shard<E, M>> shards = new HashMap<>();
  private final Map<Object, CompletableFuture<?>> underWay = new ConcurrentHashMap<>();
  private volatile boolean closed;

  public Shards(Surroundings node, Blueprint<E, M> blueprint) {
    this.node = node;
    this.blueprint = blueprint;
    this.locator = new Locator(node, blueprint.topic());
  }

  public void start() {
    node.thread().execute(this::tick);
  }

  /** The id of the node that coordinates a key. */
  public CompletableFuture<Integer> locate(String key) {
    return locator.locate(key);
  }

  /** Runs an operation on the key's machine, and answers once all that it saw is durable. */
  public <R> CompletableFuture<R> write(String key, Operation<E, M, R> operation) {
    return call(
        key, (Shard<E, M> shard, CompletableFuture<R> result) -> shard.run(operation, result));
  }

  /**
   * The same, once a majority has confirmed that this node still leads. An operation that emits
   * nothing needs that, or a deposed leader would answer from before its successor's writes.
   */
  public <R> CompletableFuture<R> read(String key, Operation<E, M, R> operation) {
    return call(
        key,
        (Shard<E, M> shard, CompletableFuture<R> result) -> shard.confirmAndRun(operation, result));
  }

  /** Runs an operation on every machine of this node, and joins what they answer. */
  public <R> CompletableFuture<List<R>> gather(Operation<E, M, List<R>> operation) {
    return admit(
        result -> {
          CompletableFuture<List<R>> all = completedFuture(List.of());
          for (Shard<E, M> shard : followLeadership()) {
            CompletableFuture<List<R>> part = new CompletableFuture<>();
            shard.run(operation, part);
            all = all.thenCombine(part, (a, b) -> Stream.concat(a.stream(), b.stream()).toList());
          }
          all.whenComplete(
              (joined, failure) -> {
                if (failure == null) {
                  result.complete(joined);
                } else {
                  result.completeExceptionally(Causes.unwrap(failure));
                }
              });
        });
  }

  /** Fails what the closed thread will never finish. */
  public void close() {
    closed = true;
    underWay.values().forEach(call -> call.completeExceptionally(Shard.notCoordinator()));
  }

  private <R> CompletableFuture<R> call(
      String key, BiConsumer<Shard<E, M>, CompletableFuture<R>> action) {
    return admit(
        result -> {
          Topic topic = locator.topic();
          Shard<E, M> shard = topic == null ? null : shard(topic, Locator.partitionOf(topic, key));
          if (shard == null) {
            result.completeExceptionally(Shard.notCoordinator());
          } else {
            action.accept(shard, result);
          }
        });
  }

  private <R> CompletableFuture<R> admit(Consumer<CompletableFuture<R>> work) {
    if (underWay.size() >= MAX_CALLS) {
      return failedFuture(
          new CoordinatorException(
              CoordinatorException.Reason.BUSY,
              "This node already has " + MAX_CALLS + " calls to its coordinator under way."));
    }
    CompletableFuture<R> result = new CompletableFuture<>();
    Object ticket = new Object();
    underWay.put(ticket, result);
    result.whenComplete((value, failure) -> underWay.remove(ticket));
    if (closed) {
      close();
    }
    node.thread().execute(() -> work.accept(result));
    return result;
  }

  private void tick() {
    followLeadership().forEach(Shard::tick);
    node.thread().schedule(TICK, this::tick);
  }

  private List<Shard<E, M>> followLeadership() {
    Topic topic = locator.topic();
    return topic == null
        ? List.of()
        : topic.partitions().stream().flatMap(it -> Stream.ofNullable(shard(topic, it))).toList();
  }

  /** A shard lasts for one leader epoch, since another node may write between two. */
  private @Nullable Shard<E, M> shard(Topic topic, Partition partition) {
    Shard<E, M> shard = shards.get(partition.index());
    if (shard != null && shard.isLed()) {
      return shard;
    }
    if (shard != null) {
      shards.remove(partition.index());
      shard.resign();
    }
    ReplicatedLog log = node.cluster().localLog(partition);
    int epoch = log == null ? -1 : log.servingEpoch();
    if (log == null || epoch < 0) {
      return null;
    }
    shard = new Shard<>(node, blueprint, new LedPartition(topic, log, epoch));
    shards.put(partition.index(), shard);
    shard.load();
    return shard;
  }
}
