package io.flotilla.node.groups.state;

import io.flotilla.node.groups.ClassicMember;
import io.flotilla.node.groups.ConsumerMember;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.Member;
import org.jspecify.annotations.Nullable;

/** Estimates of the heap that stored values take, in bytes. Limits are stated in these. */
final class Footprint {
  private static final int GROUP = 1_000;
  private static final int MEMBER = 500;
  private static final int OFFSET = 128;
  private static final int ELEMENT = 48;

  private Footprint() {}

  static long ofGroup(String groupId) {
    return GROUP + of(groupId);
  }

  /** A partition is in one member's target and in one's holding. */
  static long ofAssigned(long partitions) {
    return 2 * ELEMENT * partitions;
  }

  static long of(@Nullable StoredOffset offset) {
    return offset == null ? 0 : OFFSET + of(offset.committed().metadata());
  }

  static long of(@Nullable Member member) {
    if (member == null) {
      return 0;
    }
    Identity identity = member.identity();
    long bytes = MEMBER + of(member.id()) + of(identity.instanceId()) + of(identity.clientId());
    if (member instanceof ClassicMember classic) {
      for (ClassicMember.Protocol protocol : classic.protocols()) {
        bytes += ELEMENT + of(protocol.name()) + protocol.metadata().size();
      }
      return bytes + classic.assignment().size();
    }
    ConsumerMember consumer = (ConsumerMember) member;
    for (String topic : consumer.subscription().topics()) {
      bytes += ELEMENT + topic.length();
    }
    long partitions = (long) consumer.target().size() + consumer.holding().partitions().size();
    return bytes
        + of(consumer.rackId())
        + of(consumer.subscription().pattern())
        + ELEMENT * partitions;
  }

  private static long of(@Nullable String text) {
    return text == null ? 0 : (long) Character.BYTES * text.length();
  }
}
