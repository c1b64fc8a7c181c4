package io.flotilla.node.groups;

import java.util.Map;

/**
 * Offsets to store.
 *
 * @param retentionMillis how long to keep them, as clients before Kafka 2.1 may ask; else -1
 */
public record Commit(
    Claim claim, Map<PartitionId, CommittedOffset> offsets, long retentionMillis) {}
