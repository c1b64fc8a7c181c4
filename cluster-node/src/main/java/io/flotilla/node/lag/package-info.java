/**
 * How far each group is behind, computed once for all fronts. It asks coordinators and partition
 * leaders, and keeps no state. Depends on groups, partition, the cluster, settings and the log.
 */
@NullMarked
package io.flotilla.node.lag;

import org.jspecify.annotations.NullMarked;
