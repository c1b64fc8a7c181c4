/**
 * The consumer. The calling thread owns all its state but the group membership, which the network
 * thread keeps alive. Depends on link and batch.
 */
@NullMarked
package io.flotilla.client.consume;

import org.jspecify.annotations.NullMarked;
