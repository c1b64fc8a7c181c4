package io.flotilla.node.groups;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The consumer groups that this node coordinates. Safe to use from any thread, and no method
 * blocks.
 *
 * <p>A future completes on the coordinator's thread, so what is chained to it must not block. It
 * completes only once all that led to the answer is as durable as a write at acks=all. It fails
 * with a {@link GroupException}, or with a {@code CoordinatorException} if the caller should {@link
 * #locate} the group and try again.
 */
public interface Groups {
  /** The id of the node that coordinates a group, which need not exist. Any node answers. */
  CompletableFuture<Integer> locate(String groupId);

  /** Enters a classic group's next generation, and waits for the other members to do so. */
  CompletableFuture<JoinResult> join(String groupId, JoinRequest request);

  /** Waits for the member's assignment, which the generation's leader brings. */
  CompletableFuture<SyncResult> sync(String groupId, SyncRequest request);

  /** Keeps a classic member alive. The answer is whether it has to join again. */
  CompletableFuture<Boolean> heartbeat(String groupId, Claim claim);

  /** Removes classic members, and gives the refusal for each that it could not. */
  CompletableFuture<Map<Claim, GroupException>> leave(String groupId, List<Claim> leavers);

  /** Joins, keeps alive, reconciles or removes a member of the consumer protocol (KIP-848). */
  CompletableFuture<Guidance> consumerHeartbeat(String groupId, ConsumerHeartbeat heartbeat);

  /** Stores offsets, and gives the refusal for each that it could not. */
  CompletableFuture<Map<PartitionId, GroupException>> commit(String groupId, Commit commit);

  /**
   * The offsets of a group, none if it does not exist. No commit that was answered is missing.
   *
   * @param partitions null for all
   */
  CompletableFuture<Map<PartitionId, CommittedOffset>> offsets(
      String groupId, Claim claim, @Nullable Set<PartitionId> partitions);

  /** Removes offsets, and gives the refusal for each whose topic the group subscribes to. */
  CompletableFuture<Map<PartitionId, GroupException>> deleteOffsets(
      String groupId, Set<PartitionId> partitions);

  /** Removes a group that has no members, with its offsets. The answer is how it was. */
  CompletableFuture<GroupSummary> delete(String groupId);

  CompletableFuture<GroupDescription> describe(String groupId);

  /** The groups that this node coordinates. */
  CompletableFuture<List<GroupSummary>> list();

  /**
   * Where groups stand in each partition that they own or have an offset for.
   *
   * @param groupId null for all that this node coordinates
   */
  CompletableFuture<List<Position>> positions(@Nullable String groupId);
}
