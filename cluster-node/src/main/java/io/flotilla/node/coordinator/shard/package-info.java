/**
 * Runs state machines over the partitions of an internal topic: creation, loading, batched writes
 * and failover. One thread owns them all. Depends on coordinator, the cluster and the log.
 */
@NullMarked
package io.flotilla.node.coordinator.shard;

import org.jspecify.annotations.NullMarked;
