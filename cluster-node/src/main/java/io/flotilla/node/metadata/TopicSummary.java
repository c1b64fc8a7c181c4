package io.flotilla.node.metadata;

import java.util.UUID;

/** The topic that a command acted on, as the command left it, or as it was before its deletion. */
public record TopicSummary(UUID id, String name, int partitionCount, int replicationFactor) {}
