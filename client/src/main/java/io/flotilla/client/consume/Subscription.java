package io.flotilla.client.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.flotilla.client.RebalanceListener;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.link.Messages;
import io.flotilla.v1.CommonProto.PartitionRef;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Brings a subscriber's partitions in line with its assignment, and tells its listener. */
final class Subscription {
  private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(5);

  private final Membership membership;
  private final Cursors cursors;
  private final Commits commits;
  private RebalanceListener listener = new RebalanceListener() {};
  private Membership.@Nullable Assignment applied;

  Subscription(Membership membership, Cursors cursors, Commits commits) {
    this.membership = membership;
    this.cursors = cursors;
    this.commits = commits;
    commits.actAs(membership.id(), 0);
  }

  void change(List<String> topics, RebalanceListener newListener) {
    listener = newListener;
    membership.subscribe(topics);
  }

  /** If the listener throws, the change that it was told of is still made. */
  void reconcile() {
    Membership.Assignment next = membership.take();
    if (next.equals(applied) && !next.lost()) {
      return;
    }
    Set<TopicPartition> gone = new TreeSet<>();
    cursors.all().stream()
        .filter(it -> !next.partitions().contains(it.ref()))
        .forEach(it -> gone.add(it.partition));
    // Forgotten first, so that after an exception the next poll does what is left.
    applied = null;
    try {
      giveUp(Collections.unmodifiableSet(gone), next.lost());
    } finally {
      membership.settled(next);
    }
    applied = next;
    commits.actAs(membership.id(), next.epoch());
    Set<TopicPartition> added = new TreeSet<>();
    for (PartitionRef ref : next.partitions()) {
      if (cursors.add(Messages.partitionOf(ref), ref.getTopicId())) {
        added.add(Messages.partitionOf(ref));
      }
    }
    if (!added.isEmpty()) {
      listener.onAssigned(Collections.unmodifiableSet(added));
    }
  }

  void giveUpAll() {
    giveUp(cursors.partitions(), membership.isLost());
  }

  /** For any thread. */
  void leave() {
    membership
        .leave()
        .thenApply(left -> true)
        .completeOnTimeout(false, LEAVE_TIMEOUT.toMillis(), MILLISECONDS)
        .join();
  }

  private void giveUp(Set<TopicPartition> partitions, boolean lost) {
    if (partitions.isEmpty()) {
      return;
    }
    try {
      if (lost) {
        listener.onLost(partitions);
      } else {
        listener.onRevoked(partitions);
        commits.settle(partitions);
      }
    } finally {
      cursors.remove(partitions);
    }
  }
}
