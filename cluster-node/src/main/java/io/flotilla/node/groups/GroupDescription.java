package io.flotilla.node.groups;

import java.util.List;

/**
 * A group with its members.
 *
 * @param generation or the group's epoch, in the consumer protocol
 * @param assignor the name of the one in use, or empty
 */
public record GroupDescription(
    GroupSummary summary, int generation, String assignor, List<Member> members) {}
