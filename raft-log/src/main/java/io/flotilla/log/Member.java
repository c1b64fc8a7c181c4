package io.flotilla.log;

import java.util.UUID;

/**
 * One holder of replicas: a node together with its data. The directories of a node share one id,
 * and take a new one when replicas may have been lost from them.
 */
public record Member(int nodeId, UUID directoryId) {}
