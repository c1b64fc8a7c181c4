/**
 * The connections between nodes, their heartbeats, and the forming of a cluster. Sessions belong to
 * the host's event loop; heartbeats have a loop of their own. Depends on {@code message}.
 */
@NullMarked
package io.flotilla.log.peer;

import org.jspecify.annotations.NullMarked;
