package io.flotilla.node.groups.rules;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.Guidance;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.PartitionId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A member of the consumer protocol that does as it is told, one heartbeat later. */
final class Follower {
  final String id;
  final String instanceId;
  Set<String> topics;
  String pattern = "";
  String assignor;
  int epoch;
  Set<PartitionId> owned = Set.of();

  private final Rig rig;

  Follower(Rig rig, String id, String instanceId, String... topics) {
    this.rig = rig;
    this.id = id;
    this.instanceId = instanceId;
    this.topics = Set.of(topics);
  }

  /** Lets the members send heartbeats until the group is stable. */
  static void settle(Rig rig, List<Follower> members) {
    for (int round = 0; round < 3; round++) {
      members.forEach(Follower::beat);
    }
    assertThat(rig.state()).isEqualTo(GroupState.STABLE);
  }

  /** Sends a full heartbeat, and takes no notice of the answer. */
  Guidance send(int claimedEpoch) {
    Identity identity = new Identity(instanceId, "client", "/host");
    return rig.heartbeat(
        new ConsumerHeartbeat(
            id,
            claimedEpoch,
            identity,
            null,
            Rig.REBALANCE_MILLIS,
            topics,
            pattern,
            assignor,
            owned));
  }

  /** Sends a heartbeat that says nothing new. */
  Guidance sendBare() {
    Identity identity = new Identity(instanceId, "client", "/host");
    return rig.heartbeat(
        new ConsumerHeartbeat(id, epoch, identity, null, -1, null, null, null, null));
  }

  Follower beat() {
    Guidance guidance = send(epoch);
    epoch = guidance.epoch();
    owned = guidance.assignment();
    return this;
  }

  /** Takes up what it is given, and is slow to give up the rest. */
  void beatBareAndLinger() {
    Guidance guidance = sendBare();
    epoch = guidance.epoch();
    if (guidance.assignment() != null) {
      owned = Stream.concat(owned.stream(), guidance.assignment().stream()).collect(toSet());
    }
  }

  Claim claim() {
    return new Claim(id, null, epoch);
  }
}
