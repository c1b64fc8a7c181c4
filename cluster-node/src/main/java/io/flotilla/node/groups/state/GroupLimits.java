package io.flotilla.node.groups.state;

import io.flotilla.node.groups.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * The settings that the rules of groups follow. {@code GroupSettings} says what each means.
 *
 * @param maxBytes the memory for the groups of one partition of the offsets topic
 */
public record GroupLimits(
    int minSessionTimeoutMillis,
    int maxSessionTimeoutMillis,
    int initialRebalanceDelayMillis,
    int maxClassicMembers,
    int consumerSessionTimeoutMillis,
    int consumerHeartbeatIntervalMillis,
    int maxConsumerMembers,
    int maxOffsetMetadataChars,
    long offsetRetentionMillis,
    long retentionCheckMillis,
    long maxBytes) {
  /** The longest id of a group, member or instance, and the longest name of a protocol or rack. */
  public static final int MAX_NAME_CHARS = 512;

  /** The memory for the members of one group. A rebalance rewrites them all in one batch. */
  public static final int MAX_MEMBER_BYTES = 16 << 20;

  public static void checkGroupId(String groupId) {
    check(GroupException.Reason.INVALID_GROUP_ID, "group id", groupId);
  }

  /** Refuses a name that is too long to store. */
  public static void checkName(String what, @Nullable String name) {
    check(GroupException.Reason.INVALID_REQUEST, what, name);
  }

  private static void check(GroupException.Reason reason, String what, @Nullable String name) {
    if (name != null && name.length() > MAX_NAME_CHARS) {
      throw new GroupException(
          reason,
          "The %s has %d characters, and the limit is %d."
              .formatted(what, name.length(), MAX_NAME_CHARS));
    }
  }
}
