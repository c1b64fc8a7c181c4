package io.flotilla.node.groups;

/**
 * A group in a list.
 *
 * @param protocolType empty for a group that has only ever had offsets
 */
public record GroupSummary(String id, GroupType type, GroupState state, String protocolType) {}
