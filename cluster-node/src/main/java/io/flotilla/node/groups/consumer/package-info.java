/**
 * The rules of the consumer protocol (KIP-848), in which the coordinator assigns and each member
 * converges on its own. It does no I/O and starts no thread. Depends on groups and their state.
 */
@NullMarked
package io.flotilla.node.groups.consumer;

import org.jspecify.annotations.NullMarked;
