package io.flotilla.client.consume;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.link.Failures;
import io.flotilla.client.link.Link;
import io.flotilla.client.link.Messages;
import io.flotilla.v1.GroupServiceGrpc;
import io.flotilla.v1.GroupsProto.CommitOffsetsRequest;
import io.flotilla.v1.GroupsProto.CommitOffsetsResponse;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a consumer's commits one after another, so that an older one never follows a newer. */
final class Commits {
  private static final Logger LOG = LoggerFactory.getLogger(Commits.class);
  private static final long AUTO_INTERVAL_NANOS = SECONDS.toNanos(5);
  private static final int MAX_WAITING = 1_000;

  private final Link link;
  private final ConsumerOptions options;
  private final Cursors cursors;
  private final AtomicInteger waiting = new AtomicInteger();
  private final long committer = UUID.randomUUID().getLeastSignificantBits();

  /** Completes, and never fails, once every commit so far has ended. */
  private CompletableFuture<?> last = completedFuture(true);

  private long lastAutoNanos = System.nanoTime();
  private String memberId = "";
  private int epoch;
  private long sequence;

  Commits(Link link, ConsumerOptions options, Cursors cursors) {
    this.link = link;
    this.options = options;
    this.cursors = cursors;
  }

  /** Later commits are this member's. */
  void actAs(String member, int memberEpoch) {
    memberId = member;
    epoch = memberEpoch;
  }

  int epoch() {
    return epoch;
  }

  CompletableFuture<Void> commit(Map<TopicPartition, Long> offsets) {
    if (options.group() == null) {
      throw new IllegalStateException("A consumer that commits needs the name of a group.");
    }
    CommitOffsetsRequest request =
        Messages.commit(options.group(), offsets, cursors::refOf)
            .setMemberId(memberId)
            .setMemberEpoch(epoch)
            .setCommitter(committer)
            .setSequence(sequence++)
            .build();
    if (waiting.get() >= MAX_WAITING) {
      return failedFuture(
          new FlotillaException(
              FlotillaException.Reason.UNAVAILABLE,
              "Too many commits are waiting for the group's coordinator.",
              true,
              false));
    }
    waiting.incrementAndGet();
    long deadlineNanos = System.nanoTime() + link.callTimeout().toNanos();
    CompletableFuture<Void> result = new CompletableFuture<>();
    last =
        last.thenCompose(
                before ->
                    request.getOffsetsCount() == 0
                        ? completedFuture(CommitOffsetsResponse.getDefaultInstance())
                        : send(request, deadlineNanos))
            .handle(
                (response, failure) -> {
                  waiting.decrementAndGet();
                  return failure == null
                      ? result.complete(null)
                      : result.completeExceptionally(Failures.of(failure));
                });
    return result;
  }

  /** In an outage, each commit in the queue would otherwise take a whole timeout of its own. */
  private CompletableFuture<CommitOffsetsResponse> send(
      CommitOffsetsRequest request, long deadlineNanos) {
    return System.nanoTime() - deadlineNanos < 0
        ? link.ask(GroupServiceGrpc.getCommitOffsetsMethod(), request)
        : failedFuture(
            new FlotillaException(
                FlotillaException.Reason.TIMED_OUT,
                "The commit waited too long for earlier ones, and was not sent.",
                true,
                false));
  }

  /** Makes the automatic commit, if it is time for one. */
  void commitIfDue() {
    if (options.autoCommit()
        && last.isDone()
        && System.nanoTime() - lastAutoNanos > AUTO_INTERVAL_NANOS) {
      lastAutoNanos = System.nanoTime();
      commitQuietly(cursors.partitions());
    }
  }

  /**
   * Before partitions are given up: commits them if that is automatic, and lets all commits end.
   */
  void settle(Set<TopicPartition> partitions) {
    if (options.autoCommit()) {
      commitQuietly(partitions);
    }
    link.loop().await(last);
  }

  private void commitQuietly(Set<TopicPartition> partitions) {
    commit(cursors.positions(partitions))
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                LOG.warn(
                    "A commit for group {} failed, so records may be read again: {}",
                    options.group(),
                    failure.getMessage());
              }
            });
  }
}
