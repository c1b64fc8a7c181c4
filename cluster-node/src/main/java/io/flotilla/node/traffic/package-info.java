/**
 * Plain counters of what clients do on this node, which the fronts keep and the metrics and the
 * console read. For any thread. Depends on the metadata.
 */
@NullMarked
package io.flotilla.node.traffic;

import org.jspecify.annotations.NullMarked;
