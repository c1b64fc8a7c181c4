package io.flotilla.log;

import java.util.UUID;

/**
 * One holder of replicas: a node together with its data directory. A node that comes back with an
 * empty directory has forgotten its votes, so it is another member.
 */
public record Member(int nodeId, UUID directoryId) {}
