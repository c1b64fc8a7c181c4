package io.flotilla.client.consume;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.link.Failures;
import io.flotilla.client.link.Link;
import io.flotilla.v1.CommonProto.PartitionRef;
import io.flotilla.v1.GroupServiceGrpc;
import io.flotilla.v1.GroupsProto.HeartbeatRequest;
import io.flotilla.v1.GroupsProto.HeartbeatResponse;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a consumer in its group with heartbeats from the network thread (KIP-848), and holds the
 * latest assignment until a poll takes it. Safe to use from any thread.
 */
final class Membership {
  private static final int JOIN = 0;
  private static final int LEAVE = -1;
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(500);

  /**
   * What the consumer is to read.
   *
   * @param epoch the one to commit with, for as long as these partitions are read
   * @param lost whether the consumer is out of the group, and so has lost what it had
   */
  record Assignment(Set<PartitionRef> partitions, int epoch, boolean lost) {}

  private static final Assignment LOST = new Assignment(Set.of(), JOIN, true);

  private final Link link;
  private final String group;
  private final Duration maxPollInterval;
  private final Runnable onNews;
  private final String id = UUID.randomUUID().toString();
  private List<String> topics = List.of();
  private Assignment latest = new Assignment(Set.of(), JOIN, false);

  /** What polls have taken, and have not yet given up. */
  private final Set<PartitionRef> reading = new HashSet<>();

  private CompletableFuture<?> underWay = completedFuture(true);
  private long timer;
  private long polledNanos = System.nanoTime();
  private boolean left;
  private @Nullable FlotillaException failure;

  Membership(Link link, String group, Duration maxPollInterval, Runnable onNews) {
    this.link = link;
    this.group = group;
    this.maxPollInterval = maxPollInterval;
    this.onNews = onNews;
  }

  String id() {
    return id;
  }

  synchronized void subscribe(List<String> newTopics) {
    topics = newTopics;
    beatIn(0);
  }

  /** The latest assignment, whose partitions count as being read. Throws what the group refused. */
  synchronized Assignment take() {
    polledNanos = System.nanoTime();
    FlotillaException refusal = failure;
    if (refusal != null) {
      failure = null;
      throw Failures.withOutcome(refusal, false);
    }
    reading.addAll(latest.partitions());
    return latest;
  }

  synchronized boolean isLost() {
    return latest.lost();
  }

  /** The consumer now reads nothing but the partitions of an assignment that it took. */
  synchronized void settled(Assignment taken) {
    boolean gaveUp = reading.retainAll(taken.partitions());
    if (taken.lost()) {
      latest = new Assignment(Set.of(), JOIN, false);
    }
    if (gaveUp || taken.lost()) {
      beatIn(0);
    }
  }

  /** Leaves for good, after any join that is under way. */
  synchronized CompletableFuture<?> leave() {
    if (!left) {
      left = true;
      sendLeave();
    }
    return underWay;
  }

  /** Replaces the heartbeat that is planned. */
  private void beatIn(long delayNanos) {
    long mine = ++timer;
    link.loop().schedule(delayNanos, () -> beat(mine));
  }

  private synchronized void beat(long planned) {
    if (planned != timer || left || latest.lost()) {
      return;
    }
    if (!underWay.isDone()) {
      underWay.whenCompleteAsync((done, never) -> beat(planned), link.loop());
    } else if (System.nanoTime() - polledNanos > maxPollInterval.toNanos()) {
      latest = LOST;
      sendLeave();
    } else {
      Set<PartitionRef> owned = owned();
      underWay =
          link.ask(
                  GroupServiceGrpc.getHeartbeatMethod(),
                  request(latest.epoch()).addAllOwned(owned).build())
              .handle(
                  (response, cause) -> {
                    answered(planned, owned, response, cause);
                    return true;
                  });
    }
  }

  /** A poll may take the latest assignment at any moment, so that counts as owned too. */
  private Set<PartitionRef> owned() {
    Set<PartitionRef> owned = new HashSet<>(reading);
    owned.addAll(latest.partitions());
    return owned;
  }

  private synchronized void answered(
      long planned,
      Set<PartitionRef> reported,
      HeartbeatResponse response,
      @Nullable Throwable cause) {
    long delayNanos = RETRY_NANOS;
    FlotillaException refusal = cause == null ? null : Failures.of(cause);
    if (refusal == null) {
      latest =
          new Assignment(
              Set.copyOf(response.getAssignmentList()), response.getMemberEpoch(), false);
      delayNanos =
          owned().containsAll(reported) ? MILLISECONDS.toNanos(response.getIntervalMillis()) : 0;
    } else if (refusal.reason() == Reason.MEMBER_FENCED
        || refusal.reason() == Reason.UNKNOWN_GROUP) {
      latest = LOST;
    } else if (!refusal.isRetriable()) {
      failure = refusal;
    }
    if (planned == timer) {
      beatIn(delayNanos);
    }
    onNews.run();
  }

  /** If it fails, the session runs out instead. */
  private void sendLeave() {
    HeartbeatRequest request = request(LEAVE).build();
    underWay =
        underWay
            .thenCompose(done -> link.ask(GroupServiceGrpc.getHeartbeatMethod(), request))
            .handle((response, cause) -> true);
  }

  private HeartbeatRequest.Builder request(int epoch) {
    return HeartbeatRequest.newBuilder()
        .setGroup(group)
        .setMemberId(id)
        .setMemberEpoch(epoch)
        .addAllTopics(topics)
        .setRebalanceTimeoutMillis((int) maxPollInterval.toMillis())
        .setClientId(link.options().clientId());
  }
}
