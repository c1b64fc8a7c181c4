package io.flotilla.node.coordinator.shard;

import io.flotilla.node.coordinator.CoordinatorException;
import io.flotilla.node.coordinator.EventFormat;
import io.flotilla.node.coordinator.Reply;
import io.flotilla.node.coordinator.StateMachine;
import io.flotilla.node.coordinator.Step;
import io.flotilla.node.partition.LedPartition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * One state machine, for one leader epoch of its partition. The machine runs ahead of the log, and
 * its replies wait for the log to catch up, so nobody hears of what a failover could undo. Owned by
 * the coordinator's thread.
 */
final class Shard<E, M extends StateMachine<E>> {
  /** A longer gap between ticks, or a longer write, keeps clients waiting, and is not uptime. */
  private static final long MAX_TICK_MILLIS = 500;

  /** Calls wait this long for the loading, which spares their clients a round and its back-off. */
  private static final long LOADING_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Surroundings node;
  private final LedPartition partition;
  private final EventFormat<E> format;
  private final M machine;
  private final Loader<E> loader;
  private final Outbox outbox;
  private final Set<HeldReply<?>> unanswered = new HashSet<>();
  private final List<Runnable> decidedReplies = new ArrayList<>();
  private final List<Runnable> deferred = new ArrayList<>();
  private final long startNanos = System.nanoTime();
  private boolean loaded;
  private long storedImageOffset;
  private long lastTickNanos = startNanos;
  private long uptimeMillis;

  Shard(Surroundings node, Blueprint<E, M> blueprint, LedPartition partition) {
    this.node = node;
    this.partition = partition;
    format = blueprint.format();
    machine = blueprint.machines().apply(partition.topic().partitions().size());
    loader = new Loader<>(node, partition, format, machine);
    outbox = new Outbox(node, partition, blueprint.writeTimeout(), this::refuseAll);
  }

  static CoordinatorException notCoordinator() {
    return new CoordinatorException(
        CoordinatorException.Reason.NOT_COORDINATOR, "This node is not the coordinator.");
  }

  boolean isLed() {
    return partition.isStillLed();
  }

  void load() {
    loader.start(
        () -> {
          take(machine::resume);
          loaded = true;
          runDeferred();
        });
  }

  void resign() {
    refuseAll(notCoordinator());
    runDeferred();
  }

  void tick() {
    long gapMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastTickNanos);
    lastTickNanos += TimeUnit.MILLISECONDS.toNanos(gapMillis);
    if (!loaded) {
      runDeferred();
    } else if (outbox.obstacle() == null && outbox.delayMillis() <= MAX_TICK_MILLIS) {
      uptimeMillis += Math.min(gapMillis, MAX_TICK_MILLIS);
      take(machine::tick);
    }
  }

  <R> void confirmAndRun(Operation<E, M, R> operation, CompletableFuture<R> result) {
    node.thread()
        .after(
            partition.log().latestOffset(),
            confirmed -> run(operation, result),
            deposed -> result.completeExceptionally(notCoordinator()));
  }

  <R> void run(Operation<E, M, R> operation, CompletableFuture<R> result) {
    CoordinatorException obstacle = isLed() ? outbox.obstacle() : notCoordinator();
    if (obstacle != null) {
      result.completeExceptionally(obstacle);
    } else if (loaded) {
      HeldReply<R> reply = new HeldReply<>(result);
      unanswered.add(reply);
      take(step -> operation.run(machine, step, reply));
    } else if (System.nanoTime() - startNanos < LOADING_PATIENCE_NANOS) {
      deferred.add(() -> run(operation, result));
    } else {
      result.completeExceptionally(
          new CoordinatorException(
              CoordinatorException.Reason.BUSY, "The coordinator is still loading."));
    }
  }

  private void runDeferred() {
    List<Runnable> calls = List.copyOf(deferred);
    deferred.clear();
    calls.forEach(Runnable::run);
  }

  private void take(Consumer<Step<E>> decision) {
    Step<E> step = new Step<>(machine, node.cluster().image(), node.clock().millis(), uptimeMillis);
    decision.accept(step);
    if (!step.events().isEmpty()) {
      outbox.add(recordsOf(step));
    }
    decidedReplies.forEach(outbox::whenDurable);
    decidedReplies.clear();
  }

  private List<SimpleRecord> recordsOf(Step<E> step) {
    List<SimpleRecord> records = new ArrayList<>(step.events().size() + 1);
    if (step.image().endOffset() > storedImageOffset) {
      storedImageOffset = step.image().endOffset();
      records.add(ImageMark.recordOf(storedImageOffset, step.epochMillis()));
    }
    for (E event : step.events()) {
      records.add(new SimpleRecord(step.epochMillis(), format.keyOf(event), format.valueOf(event)));
    }
    return records;
  }

  private void refuseAll(CoordinatorException refusal) {
    unanswered.forEach(reply -> reply.result.completeExceptionally(refusal));
    unanswered.clear();
  }

  private final class HeldReply<R> implements Reply<R> {
    private final CompletableFuture<R> result;

    HeldReply(CompletableFuture<R> result) {
      this.result = result;
    }

    @Override
    public void send(R value) {
      hold(() -> result.complete(value));
    }

    @Override
    public void refuse(RuntimeException refusal) {
      hold(() -> result.completeExceptionally(refusal));
    }

    private void hold(Runnable answer) {
      decidedReplies.add(
          () -> {
            unanswered.remove(this);
            answer.run();
          });
    }
  }
}
