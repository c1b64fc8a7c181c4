package io.flotilla.node.groups;

import org.jspecify.annotations.Nullable;

/**
 * What is known of the client behind a member.
 *
 * @param instanceId set for a static member, which keeps its place over a restart (KIP-345)
 */
public record Identity(@Nullable String instanceId, String clientId, String host) {}
