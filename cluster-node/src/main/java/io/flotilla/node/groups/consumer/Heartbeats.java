package io.flotilla.node.groups.consumer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.ConsumerMember;
import io.flotilla.node.groups.ConsumerMember.Subscription;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupException.Reason;
import io.flotilla.node.groups.Holding;
import io.flotilla.node.groups.state.GroupLimits;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a heartbeat must hold, and how it changes its member. */
final class Heartbeats {
  private Heartbeats() {}

  static void checkFields(ConsumerHeartbeat heartbeat) {
    String instanceId = heartbeat.identity().instanceId();
    GroupLimits.checkName("member id", heartbeat.memberId());
    GroupLimits.checkName("instance id", instanceId);
    GroupLimits.checkName("rack", heartbeat.rackId());
    require(instanceId == null || !instanceId.isBlank(), "An instance id cannot be empty.");
    require(heartbeat.rackId() == null || !heartbeat.rackId().isBlank(), "A rack cannot be empty.");
    require(heartbeat.epoch() >= ConsumerHeartbeat.STEP_OUT, "The member epoch is not valid.");
    require(
        heartbeat.epoch() != ConsumerHeartbeat.STEP_OUT || instanceId != null,
        "Only a static member can leave and keep its partitions.");
    if (heartbeat.epoch() == ConsumerHeartbeat.JOIN) {
      require(
          heartbeat.isFull() && requireNonNull(heartbeat.owned()).isEmpty(),
          "To join, a member must give its rebalance timeout and subscription, and own nothing.");
    } else {
      require(!heartbeat.memberId().isBlank(), "A member id cannot be empty.");
    }
    if (heartbeat.assignor() != null && !Assignor.BY_NAME.containsKey(heartbeat.assignor())) {
      throw new GroupException(
          Reason.UNSUPPORTED_ASSIGNOR,
          "There is no assignor %s: use one of %s."
              .formatted(heartbeat.assignor(), new TreeSet<>(Assignor.BY_NAME.keySet())));
    }
    if (heartbeat.pattern() != null && !heartbeat.pattern().isEmpty()) {
      TopicPattern.compile(heartbeat.pattern());
    }
  }

  /** A member that missed a reply is an epoch behind, which is safe if it reads only its own. */
  static void checkEpoch(ConsumerHeartbeat heartbeat, Holding holding) {
    boolean missedReply =
        heartbeat.epoch() == holding.previousEpoch()
            && heartbeat.owned() != null
            && holding.partitions().containsAll(heartbeat.owned());
    if (heartbeat.epoch() != holding.epoch() && !missedReply) {
      throw new GroupException(
          Reason.FENCED_EPOCH,
          "The member's epoch is %d, not %d: it must give up its partitions and join again."
              .formatted(holding.epoch(), heartbeat.epoch()));
    }
  }

  /** The member with all that the heartbeat changes. One that joins starts from a clean slate. */
  static ConsumerMember applyTo(
      @Nullable ConsumerMember old, String memberId, ConsumerHeartbeat heartbeat) {
    ConsumerMember kept = heartbeat.epoch() == ConsumerHeartbeat.JOIN ? null : old;
    Subscription was = kept == null ? Subscription.NONE : kept.subscription();
    return new ConsumerMember(
        memberId,
        kept == null ? heartbeat.identity() : kept.identity(),
        kept == null || heartbeat.rackId() != null ? heartbeat.rackId() : kept.rackId(),
        kept == null || heartbeat.rebalanceTimeoutMillis() != -1
            ? heartbeat.rebalanceTimeoutMillis()
            : kept.rebalanceTimeoutMillis(),
        new Subscription(
            requireNonNullElse(heartbeat.topics(), was.topics()),
            requireNonNullElse(heartbeat.pattern(), was.pattern()),
            heartbeat.assignor() == null ? was.assignor() : heartbeat.assignor()),
        old == null ? Set.of() : old.target(),
        old == null ? Holding.NONE : old.holding());
  }

  private static void require(boolean valid, String sentence) {
    if (!valid) {
      throw new GroupException(Reason.INVALID_REQUEST, sentence);
    }
  }
}
