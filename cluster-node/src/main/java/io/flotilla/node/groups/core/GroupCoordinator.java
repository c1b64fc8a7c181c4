package io.flotilla.node.groups.core;

import io.flotilla.node.coordinator.Step;
import io.flotilla.node.coordinator.shard.Blueprint;
import io.flotilla.node.coordinator.shard.Operation;
import io.flotilla.node.coordinator.shard.Shards;
import io.flotilla.node.coordinator.shard.Surroundings;
import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.Commit;
import io.flotilla.node.groups.CommittedOffset;
import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.GroupDescription;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupSummary;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.Guidance;
import io.flotilla.node.groups.JoinRequest;
import io.flotilla.node.groups.JoinResult;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.groups.Position;
import io.flotilla.node.groups.SyncRequest;
import io.flotilla.node.groups.SyncResult;
import io.flotilla.node.groups.codec.GroupFormat;
import io.flotilla.node.groups.rules.GroupMachine;
import io.flotilla.node.groups.state.GroupEvent;
import io.flotilla.node.groups.state.GroupLimits;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.TopicNames;
import io.flotilla.node.settings.GroupSettings;
import io.flotilla.node.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Takes each call to the machine of its group's partition. It keeps no state of its own. */
public final class GroupCoordinator implements Groups {
  private final Shards<GroupEvent, GroupMachine> shards;

  public GroupCoordinator(Settings settings, Surroundings node) {
    shards =
        new Shards<>(
            node,
            new Blueprint<>(
                offsetsTopic(settings),
                new GroupFormat(),
                partitions -> new GroupMachine(limitsOf(settings, partitions), UUID::randomUUID),
                settings.get(GroupSettings.COMMIT_TIMEOUT)));
  }

  public void start() {
    shards.start();
  }

  /** Fails the calls that are under way. Close the thread first. */
  public void close() {
    shards.close();
  }

  @Override
  public CompletableFuture<Integer> locate(String groupId) {
    return shards.locate(groupId);
  }

  @Override
  public CompletableFuture<JoinResult> join(String groupId, JoinRequest request) {
    return shards.write(
        groupId, refusing((machine, step, reply) -> machine.join(groupId, request, reply, step)));
  }

  @Override
  public CompletableFuture<SyncResult> sync(String groupId, SyncRequest request) {
    return shards.write(
        groupId, refusing((machine, step, reply) -> machine.sync(groupId, request, reply, step)));
  }

  @Override
  public CompletableFuture<Boolean> heartbeat(String groupId, Claim claim) {
    return shards.write(
        groupId, atOnce((machine, step) -> machine.heartbeat(groupId, claim, step)));
  }

  @Override
  public CompletableFuture<Map<Claim, GroupException>> leave(String groupId, List<Claim> leavers) {
    return shards.write(groupId, atOnce((machine, step) -> machine.leave(groupId, leavers, step)));
  }

  @Override
  public CompletableFuture<Guidance> consumerHeartbeat(
      String groupId, ConsumerHeartbeat heartbeat) {
    return shards.write(
        groupId, atOnce((machine, step) -> machine.consumerHeartbeat(groupId, heartbeat, step)));
  }

  @Override
  public CompletableFuture<Map<PartitionId, GroupException>> commit(String groupId, Commit commit) {
    return shards.write(
        groupId, atOnce((machine, step) -> machine.offsets().commit(groupId, commit, step)));
  }

  @Override
  public CompletableFuture<Map<PartitionId, CommittedOffset>> offsets(
      String groupId, Claim claim, @Nullable Set<PartitionId> partitions) {
    return shards.read(
        groupId,
        atOnce(
            (machine, step) -> machine.offsets().fetch(groupId, claim, partitions, step.image())));
  }

  @Override
  public CompletableFuture<Map<PartitionId, GroupException>> deleteOffsets(
      String groupId, Set<PartitionId> partitions) {
    return shards.read(
        groupId, atOnce((machine, step) -> machine.offsets().delete(groupId, partitions, step)));
  }

  @Override
  public CompletableFuture<GroupSummary> delete(String groupId) {
    return shards.read(groupId, atOnce((machine, step) -> machine.delete(groupId, step)));
  }

  @Override
  public CompletableFuture<GroupDescription> describe(String groupId) {
    return shards.read(groupId, atOnce((machine, step) -> machine.reports().describe(groupId)));
  }

  @Override
  public CompletableFuture<List<GroupSummary>> list() {
    return shards.gather(atOnce((machine, step) -> machine.reports().list()));
  }

  @Override
  public CompletableFuture<List<Position>> positions(@Nullable String groupId) {
    Operation<GroupEvent, GroupMachine, List<Position>> report =
        atOnce((machine, step) -> machine.reports().positions(groupId, step.image()));
    return groupId == null ? shards.gather(report) : shards.read(groupId, report);
  }

  private static <R> Operation<GroupEvent, GroupMachine, R> atOnce(
      BiFunction<GroupMachine, Step<GroupEvent>, R> rule) {
    return refusing((machine, step, reply) -> reply.send(rule.apply(machine, step)));
  }

  private static <R> Operation<GroupEvent, GroupMachine, R> refusing(
      Operation<GroupEvent, GroupMachine, R> rule) {
    return (machine, step, reply) -> {
      try {
        rule.run(machine, step, reply);
      } catch (GroupException refusal) {
        reply.refuse(refusal);
      }
    };
  }

  private static NewTopic offsetsTopic(Settings settings) {
    int nodes = settings.hostConfig().founders().size();
    return new NewTopic(
        TopicNames.OFFSETS,
        settings.get(GroupSettings.TOPIC_PARTITIONS),
        Math.min(settings.get(GroupSettings.TOPIC_REPLICATION_FACTOR), nodes),
        List.of(),
        Map.of(
            "cleanup.policy",
            "compact",
            "segment.bytes",
            settings.get(GroupSettings.TOPIC_SEGMENT_BYTES).toString()));
  }

  /** One node may come to lead every partition, so each gets an even share of the memory. */
  private static GroupLimits limitsOf(Settings settings, int partitions) {
    return new GroupLimits(
        settings.get(GroupSettings.MIN_SESSION_TIMEOUT_MILLIS),
        settings.get(GroupSettings.MAX_SESSION_TIMEOUT_MILLIS),
        settings.get(GroupSettings.INITIAL_REBALANCE_DELAY_MILLIS),
        settings.get(GroupSettings.MAX_SIZE),
        settings.get(GroupSettings.CONSUMER_SESSION_TIMEOUT_MILLIS),
        settings.get(GroupSettings.CONSUMER_HEARTBEAT_INTERVAL_MILLIS),
        settings.get(GroupSettings.CONSUMER_MAX_SIZE),
        settings.get(GroupSettings.OFFSET_METADATA_MAX),
        settings.get(GroupSettings.OFFSETS_RETENTION).toMillis(),
        settings.get(GroupSettings.OFFSETS_RETENTION_CHECK_INTERVAL).toMillis(),
        settings.get(GroupSettings.MEMORY_MAX_BYTES) / partitions);
  }
}
