/**
 * Chooses the nodes for new partitions, so that replicas and leaders are spread evenly. It does no
 * I/O and starts no thread. Depends on nothing else.
 */
@NullMarked
package io.flotilla.node.placement;

import org.jspecify.annotations.NullMarked;
