package io.flotilla.node.groups;

/** A classic member's assignment in its generation. */
public record SyncResult(String protocolType, String protocol, Opaque assignment) {}
