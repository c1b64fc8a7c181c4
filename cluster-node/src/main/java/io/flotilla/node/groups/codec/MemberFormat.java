package io.flotilla.node.groups.codec;

import static java.util.stream.Collectors.toMap;

import io.flotilla.node.cluster.codec.Decoder;
import io.flotilla.node.cluster.codec.Encoder;
import io.flotilla.node.groups.ClassicMember;
import io.flotilla.node.groups.ConsumerMember;
import io.flotilla.node.groups.Holding;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.Opaque;
import io.flotilla.node.groups.PartitionId;
import java.util.Map;
import java.util.Set;

/** The bytes of a member, and of the parts that other messages share with it. */
public final class MemberFormat {
  private static final int CLASSIC = 1;
  private static final int CONSUMER = 2;

  private MemberFormat() {}

  public static void write(Encoder out, PartitionId partition) {
    out.uuid(partition.topicId()).int32(partition.index());
  }

  public static PartitionId readPartition(Decoder in) {
    return new PartitionId(in.uuid(), in.int32());
  }

  public static void write(Encoder out, Identity identity) {
    out.optionalString(identity.instanceId()).string(identity.clientId()).string(identity.host());
  }

  public static Identity readIdentity(Decoder in) {
    return new Identity(in.optionalString(), in.string(), in.string());
  }

  static void write(Encoder out, Member member) {
    write(out, member.identity());
    if (member instanceof ClassicMember classic) {
      out.tag(CLASSIC)
          .int32(classic.sessionTimeoutMillis())
          .int32(classic.rebalanceTimeoutMillis());
      out.each(classic.protocols(), it -> out.string(it.name()).bytes(it.metadata().bytes()));
      out.bytes(classic.assignment().bytes());
      return;
    }
    ConsumerMember consumer = (ConsumerMember) member;
    out.tag(CONSUMER).optionalString(consumer.rackId()).int32(consumer.rebalanceTimeoutMillis());
    ConsumerMember.Subscription subscription = consumer.subscription();
    out.each(subscription.topics(), out::string);
    out.string(subscription.pattern()).optionalString(subscription.assignor());
    out.each(consumer.target(), partition -> write(out, partition));
    Holding holding = consumer.holding();
    out.int32(holding.epoch()).int32(holding.previousEpoch());
    out.each(holding.since().entrySet(), it -> write(out.int32(it.getValue()), it.getKey()));
    out.each(holding.revoking(), partition -> write(out, partition));
  }

  static Member read(Decoder in, String memberId) {
    Identity identity = readIdentity(in);
    int tag = in.tag();
    return switch (tag) {
      case CLASSIC ->
          new ClassicMember(
              memberId,
              identity,
              in.int32(),
              in.int32(),
              in.list(() -> new ClassicMember.Protocol(in.string(), new Opaque(in.bytes()))),
              new Opaque(in.bytes()));
      case CONSUMER ->
          new ConsumerMember(
              memberId,
              identity,
              in.optionalString(),
              in.int32(),
              new ConsumerMember.Subscription(
                  Set.copyOf(in.list(in::string)), in.string(), in.optionalString()),
              readPartitions(in),
              new Holding(in.int32(), in.int32(), readEpochs(in), readPartitions(in)));
      default -> throw Decoder.unknown("kind of member", tag);
    };
  }

  private static Set<PartitionId> readPartitions(Decoder in) {
    return Set.copyOf(in.list(() -> readPartition(in)));
  }

  private static Map<PartitionId, Integer> readEpochs(Decoder in) {
    return in.list(() -> Map.entry(in.int32(), readPartition(in))).stream()
        .collect(toMap(Map.Entry::getValue, Map.Entry::getKey));
  }
}
