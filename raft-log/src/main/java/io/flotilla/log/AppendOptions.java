package io.flotilla.log;

import java.time.Duration;

/**
 * What an append waits for.
 *
 * @param minInSyncReplicas for {@link Acks#ALL}, how many replicas must have synced the batch; a
 *     majority must in any case
 * @param timeout how long to wait for room in the log and for the replicas
 */
public record AppendOptions(Acks acks, int minInSyncReplicas, Duration timeout) {}
