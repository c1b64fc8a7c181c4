/**
 * Whether this node is alive, and whether it is ready for clients. It reads state from any thread
 * and waits for none. Depends on the cluster and the log host.
 */
@NullMarked
package io.flotilla.node.health;

import org.jspecify.annotations.NullMarked;
