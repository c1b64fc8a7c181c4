/**
 * The rules for writing to and reading from partitions, below any front: validation, fencing,
 * waiting fetches, offset lookup. Runs on its caller's loop; depends on the cluster and the log.
 */
@NullMarked
package io.flotilla.node.partition;

import org.jspecify.annotations.NullMarked;
