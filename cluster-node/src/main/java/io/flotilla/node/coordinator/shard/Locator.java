package io.flotilla.node.coordinator.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.log.Leadership;
import io.flotilla.node.coordinator.CoordinatorException;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.outcome.Causes;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds the node that coordinates a key, and creates the topic at first need. For any thread. */
final class Locator {
  private static final Duration CREATION_TIMEOUT = Duration.ofSeconds(3);

  /** An election is usually over sooner than a client that is refused would ask again. */
  private static final int ATTEMPTS = 50;

  private static final Duration PAUSE = Duration.ofMillis(20);

  private final Surroundings node;
  private final NewTopic wanted;
  private CompletableFuture<?> creation = completedFuture(true);

  Locator(Surroundings node, NewTopic wanted) {
    this.node = node;
    this.wanted = wanted;
  }

  @Nullable Topic topic() {
    return node.cluster().image().topic(wanted.name());
  }

  static Partition partitionOf(Topic topic, String key) {
    return topic.partitions().get(Math.floorMod(key.hashCode(), topic.partitions().size()));
  }

  CompletableFuture<Integer> locate(String key) {
    CompletableFuture<Integer> found = new CompletableFuture<>();
    if (topic() != null) {
      attempt(key, found, ATTEMPTS);
    } else {
      create()
          .whenComplete(
              (created, failure) -> {
                if (failure == null || topic() != null) {
                  attempt(key, found, ATTEMPTS);
                } else {
                  String cause = Causes.unwrap(failure).getMessage();
                  found.completeExceptionally(unavailable("cannot be created: " + cause));
                }
              });
    }
    return found;
  }

  private synchronized CompletableFuture<?> create() {
    if (creation.isDone()) {
      creation = node.cluster().createInternalTopic(wanted, CREATION_TIMEOUT);
    }
    return creation;
  }

  private void attempt(String key, CompletableFuture<Integer> found, int attemptsLeft) {
    Topic topic = topic();
    Leadership leadership =
        topic == null ? Leadership.UNKNOWN : node.cluster().leadership(partitionOf(topic, key));
    if (leadership.hasLeader()) {
      found.complete(leadership.leader());
    } else if (attemptsLeft == 0) {
      found.completeExceptionally(unavailable("has no leader for this key's partition."));
    } else {
      node.thread().schedule(PAUSE, () -> attempt(key, found, attemptsLeft - 1));
    }
  }

  private CoordinatorException unavailable(String predicate) {
    return new CoordinatorException(
        CoordinatorException.Reason.UNAVAILABLE, "Topic " + wanted.name() + " " + predicate);
  }
}
