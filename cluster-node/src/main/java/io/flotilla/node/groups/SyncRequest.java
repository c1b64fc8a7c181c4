package io.flotilla.node.groups;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A classic member's request for its assignment.
 *
 * @param protocolType what the member takes it to be, if it says; so too the protocol
 * @param assignments by member id, from the leader
 */
public record SyncRequest(
    Claim claim,
    @Nullable String protocolType,
    @Nullable String protocol,
    Map<String, Opaque> assignments) {}
