package io.flotilla.node.cluster.core;

import io.flotilla.node.cluster.ClusterException;
import io.flotilla.node.cluster.ClusterException.Reason;
import io.flotilla.node.cluster.decision.Answer;
import io.flotilla.node.cluster.decision.Call.CatchUp;
import io.flotilla.node.cluster.decision.Command;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.node.outcome.Causes;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Brings the fronts' requests onto the core thread, and sees each one through. */
final class Changes {
  /** Enough for one request to create as many topics as a node can hold. */
  private static final int MAX_UNDER_WAY = 10_000;

  private static final Duration MIN_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration MAX_TIMEOUT = Duration.ofMinutes(2);

  private final CoreThread thread;
  private final LocalImage image;
  private final Proposer proposer;
  private final Visibility visibility;
  private final ProducerIds producerIds;
  private final Map<Object, CompletableFuture<?>> underWay = new ConcurrentHashMap<>();
  private volatile boolean closed;

  Changes(CoreThread thread, LocalImage image, Proposer proposer, Visibility visibility) {
    this.thread = thread;
    this.image = image;
    this.proposer = proposer;
    this.visibility = visibility;
    this.producerIds = new ProducerIds(proposer);
  }

  CompletableFuture<TopicSummary> toTopic(Command command, boolean validateOnly, Duration timeout) {
    Duration bounded = Collections.min(List.of(timeout, MAX_TIMEOUT));
    Deadline decidedBy = Deadline.after(Collections.max(List.of(bounded, MIN_TIMEOUT)));
    // A client that gave up just before its answer would retry, and be told that the topic exists.
    Deadline answerBy = Deadline.after(bounded.multipliedBy(3).dividedBy(4));
    return admit(() -> carryOut(command, validateOnly, decidedBy, answerBy));
  }

  CompletableFuture<Long> nextProducerId() {
    return admit(producerIds::next);
  }

  /** Fails what the closed core thread will never finish. */
  void close() {
    closed = true;
    ClusterException stopped =
        new ClusterException(
            Reason.TIMED_OUT, "This node has stopped; the change may still take effect.");
    underWay.values().forEach(change -> change.completeExceptionally(stopped));
    underWay.values().removeIf(CompletableFuture::isDone);
  }

  private CompletableFuture<TopicSummary> carryOut(
      Command command, boolean validateOnly, Deadline decidedBy, Deadline answerBy) {
    return proposer
        .propose(command, validateOnly, decidedBy)
        .thenCompose(
            reply -> {
              TopicSummary topic = ((Answer.TopicChanged) reply.answer()).topic();
              return validateOnly
                  ? CompletableFuture.completedFuture(topic)
                  : visibility
                      .everywhere(changeOf(command, topic, reply.endOffset()), answerBy)
                      .thenApply(visible -> topic);
            });
  }

  /** A command's new logs have consecutive ids, which end at the last partition that it left. */
  private CatchUp changeOf(Command command, TopicSummary summary, long endOffset) {
    Topic topic = image.get().topic(summary.id());
    boolean grew =
        command instanceof Command.CreateTopic || command instanceof Command.AddPartitions;
    if (topic == null || !grew) {
      return new CatchUp(endOffset, 0, 0);
    }
    List<Partition> partitions = topic.partitions().subList(0, summary.partitionCount());
    int last = partitions.size() - 1;
    long lastLogId = partitions.get(last).logId().value();
    int count = 1;
    while (count <= last && partitions.get(last - count).logId().value() == lastLogId - count) {
      count++;
    }
    return new CatchUp(endOffset, lastLogId - count + 1, count);
  }

  private <T> CompletableFuture<T> admit(Supplier<CompletableFuture<T>> work) {
    if (underWay.size() >= MAX_UNDER_WAY) {
      return CompletableFuture.failedFuture(
          new ClusterException(
              Reason.UNAVAILABLE,
              "This node already has " + MAX_UNDER_WAY + " changes to the metadata under way."));
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    Object ticket = new Object();
    underWay.put(ticket, result);
    if (closed) {
      close();
    }
    thread.execute(
        () ->
            work.get()
                .whenComplete(
                    (value, failure) -> {
                      underWay.remove(ticket);
                      if (failure == null) {
                        result.complete(value);
                      } else {
                        result.completeExceptionally(Causes.unwrap(failure));
                      }
                    }));
    return result;
  }
}
