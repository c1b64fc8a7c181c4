package io.flotilla.node.groups;

/**
 * How far a group has read a partition.
 *
 * @param offset that of the next record to read
 * @param leaderEpoch that of the last record read, or -1
 */
public record CommittedOffset(long offset, int leaderEpoch, String metadata) {}
