package io.flotilla.node.groups.rules;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.node.coordinator.Reply;
import io.flotilla.node.coordinator.Step;
import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.ClassicMember;
import io.flotilla.node.groups.Commit;
import io.flotilla.node.groups.CommittedOffset;
import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.GroupDescription;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.Guidance;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.JoinRequest;
import io.flotilla.node.groups.JoinResult;
import io.flotilla.node.groups.Opaque;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.groups.SyncRequest;
import io.flotilla.node.groups.SyncResult;
import io.flotilla.node.groups.codec.GroupFormat;
import io.flotilla.node.groups.state.GroupEvent;
import io.flotilla.node.groups.state.GroupLimits;
import io.flotilla.node.metadata.Entry;
import io.flotilla.node.metadata.Event;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A group machine with a log, topics and clocks of its own. Its calls are for one group. */
final class Rig {
  static final String GROUP = "g";
  static final int SESSION_MILLIS = 10_000;
  static final int REBALANCE_MILLIS = 30_000;
  static final int INTERVAL_MILLIS = 3_000;
  static final int RETENTION_MILLIS = 100_000;

  private static final GroupFormat FORMAT = new GroupFormat();
  private static final int TICK_MILLIS = 100;

  private final GroupLimits limits;
  private final List<GroupEvent> log = new ArrayList<>();
  private GroupMachine machine;
  private MetadataImage image = MetadataImage.EMPTY;
  private long epochMillis = 1_700_000_000_000L;
  private long uptimeMillis;
  private long ids;

  /** A reply that a test can look at. */
  static final class Answer<R> implements Reply<R> {
    R result;
    GroupException refusal;

    @Override
    public void send(R value) {
      assertThat(isPending()).as("the first answer").isTrue();
      result = value;
    }

    @Override
    public void refuse(RuntimeException cause) {
      assertThat(isPending()).as("the first answer").isTrue();
      refusal = (GroupException) cause;
    }

    boolean isPending() {
      return result == null && refusal == null;
    }

    R get() {
      if (refusal != null) {
        throw refusal;
      }
      return requireNonNull(result, "no answer yet");
    }
  }

  Rig() {
    this(0, 1_000, 64 << 20);
  }

  Rig(int initialDelayMillis, int maxMembers, long maxBytes) {
    limits =
        new GroupLimits(
            6_000,
            60_000,
            initialDelayMillis,
            maxMembers,
            SESSION_MILLIS,
            INTERVAL_MILLIS,
            maxMembers,
            10,
            RETENTION_MILLIS,
            1_000,
            maxBytes);
    failOver(false);
  }

  static void assertRefused(GroupException.Reason reason, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            GroupException.class, it -> assertThat(it.reason()).isEqualTo(reason));
  }

  /** A new machine takes over, with nothing but the bytes of the log. */
  void failOver(boolean compacted) {
    Map<Object, GroupEvent> kept = new LinkedHashMap<>();
    for (GroupEvent event : log) {
      Object key = compacted ? new Opaque(FORMAT.keyOf(event)) : new Object();
      kept.remove(key);
      if (!compacted || FORMAT.valueOf(event) != null) {
        kept.put(key, event);
      }
    }
    machine = new GroupMachine(limits, () -> new UUID(0, ++ids));
    for (GroupEvent event : kept.values()) {
      byte[] value = FORMAT.valueOf(event);
      GroupEvent read =
          FORMAT.read(
              ByteBuffer.wrap(FORMAT.keyOf(event)), value == null ? null : ByteBuffer.wrap(value));
      assertThat(read).isEqualTo(event);
      machine.apply(read);
    }
    uptimeMillis = 0;
    run(machine::resume);
  }

  void pass(long millis) {
    for (long passed = 0; passed < millis; passed += TICK_MILLIS) {
      epochMillis += TICK_MILLIS;
      uptimeMillis += TICK_MILLIS;
      run(machine::tick);
    }
  }

  int logSize() {
    return log.size();
  }

  GroupMachine machine() {
    return machine;
  }

  <R> R call(Function<Step<GroupEvent>, R> rule) {
    Step<GroupEvent> step = new Step<>(machine, image, epochMillis, uptimeMillis);
    try {
      return rule.apply(step);
    } finally {
      log.addAll(step.events());
    }
  }

  private void run(Consumer<Step<GroupEvent>> rule) {
    call(
        step -> {
          rule.accept(step);
          return step;
        });
  }

  /** Creates a topic, or adds to it, and returns all its partitions. */
  List<PartitionId> addPartitions(String name, int count) {
    Topic old = image.topic(name);
    UUID id = old == null ? new UUID(1, ++ids) : old.id();
    int first = old == null ? 0 : old.partitions().size();
    List<Partition> added =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new Partition(
                        first + i, new LogId(image.nextLogId() + i), List.of(new Member(1, id))))
            .toList();
    change(
        old == null
            ? new Event.TopicCreated(new Topic(id, name, added, Map.of()))
            : new Event.PartitionsAdded(id, added));
    return IntStream.range(0, first + count).mapToObj(index -> new PartitionId(id, index)).toList();
  }

  void deleteTopic(String name) {
    change(new Event.TopicDeleted(image.topic(name).id()));
  }

  private void change(Event event) {
    image = image.apply(new Entry(image.endOffset(), List.of(event)));
  }

  static ClassicMember.Protocol reading(String assignor, String... topics) {
    ByteBuffer bytes =
        ConsumerProtocol.serializeSubscription(
            new ConsumerPartitionAssignor.Subscription(List.of(topics)));
    return new ClassicMember.Protocol(assignor, new Opaque(Utils.toArray(bytes)));
  }

  static Opaque assignmentOf(TopicPartition... partitions) {
    return new Opaque(
        Utils.toArray(
            ConsumerProtocol.serializeAssignment(
                new ConsumerPartitionAssignor.Assignment(List.of(partitions)))));
  }

  static JoinRequest request(
      String memberId, String instanceId, String type, ClassicMember.Protocol... protocols) {
    return new JoinRequest(
        memberId,
        new Identity(instanceId, "client", "/host"),
        SESSION_MILLIS,
        REBALANCE_MILLIS,
        type,
        List.of(protocols),
        false,
        true);
  }

  Answer<JoinResult> join(JoinRequest request) {
    Answer<JoinResult> answer = new Answer<>();
    run(step -> machine.join(GROUP, request, answer, step));
    return answer;
  }

  /** As a consumer of "orders". */
  Answer<JoinResult> join(String memberId, String instanceId) {
    return join(request(memberId, instanceId, "consumer", reading("range", "orders")));
  }

  Answer<SyncResult> sync(Claim claim, Map<String, Opaque> assignments) {
    Answer<SyncResult> answer = new Answer<>();
    run(step -> machine.sync(GROUP, new SyncRequest(claim, null, null, assignments), answer, step));
    return answer;
  }

  /** Makes a stable classic group of these instances, null for a dynamic one. The first leads. */
  List<Claim> stable(String... instanceIds) {
    String leader = join("", instanceIds[0]).get().memberId();
    List<Answer<JoinResult>> joins = new ArrayList<>();
    Arrays.stream(instanceIds).skip(1).forEach(instanceId -> joins.add(join("", instanceId)));
    joins.add(0, join(leader, instanceIds[0]));
    List<Claim> claims =
        IntStream.range(0, joins.size())
            .mapToObj(
                i ->
                    new Claim(
                        joined(joins.get(i)).memberId(),
                        instanceIds[i],
                        joined(joins.get(i)).generation()))
            .toList();
    Map<String, Opaque> assignments = new HashMap<>();
    claims.forEach(
        it ->
            assignments.put(
                it.memberId(), assignmentOf(new TopicPartition("orders", claims.indexOf(it)))));
    claims.forEach(claim -> sync(claim, assignments).get());
    return claims;
  }

  static JoinResult.Joined joined(Answer<JoinResult> answer) {
    return (JoinResult.Joined) answer.get();
  }

  boolean heartbeat(Claim claim) {
    return call(step -> machine.heartbeat(GROUP, claim, step));
  }

  /** Lets time pass, while these members send heartbeats. */
  void keepAlive(long millis, Claim... claims) {
    for (long passed = 0; passed < millis; passed += 1_000) {
      Arrays.stream(claims).forEach(this::heartbeat);
      pass(1_000);
    }
  }

  Map<Claim, GroupException> leave(Claim... claims) {
    return call(step -> machine.leave(GROUP, List.of(claims), step));
  }

  Guidance heartbeat(ConsumerHeartbeat heartbeat) {
    return call(step -> machine.consumerHeartbeat(GROUP, heartbeat, step));
  }

  Map<PartitionId, GroupException> commit(Claim claim, PartitionId partition, long offset) {
    return commit(new Commit(claim, Map.of(partition, new CommittedOffset(offset, -1, "")), -1));
  }

  Map<PartitionId, GroupException> commit(Commit commit) {
    return call(step -> machine.offsets().commit(GROUP, commit, step));
  }

  Map<PartitionId, Long> offsets() {
    return machine.offsets().fetch(GROUP, Claim.OUTSIDER, null, image).entrySet().stream()
        .collect(toMap(Map.Entry::getKey, it -> it.getValue().offset()));
  }

  GroupDescription describe() {
    return machine.reports().describe(GROUP);
  }

  GroupState state() {
    return describe().summary().state();
  }

  List<String> memberIds() {
    return describe().members().stream().map(it -> it.id()).toList();
  }
}
