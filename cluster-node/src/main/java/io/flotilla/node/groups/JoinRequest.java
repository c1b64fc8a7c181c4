package io.flotilla.node.groups;

import java.util.List;

/**
 * A wish to be in a classic group's next generation.
 *
 * @param memberId empty from a client that has none yet
 * @param protocolType {@code consumer}, or that of another user of groups, such as {@code connect}
 * @param takesIdFirst whether the client can be given its id and asked to come again (KIP-394)
 * @param canSkipAssignment whether it can be told to lead and yet assign nothing (KIP-814)
 */
public record JoinRequest(
    String memberId,
    Identity identity,
    int sessionTimeoutMillis,
    int rebalanceTimeoutMillis,
    String protocolType,
    List<ClassicMember.Protocol> protocols,
    boolean takesIdFirst,
    boolean canSkipAssignment) {}
