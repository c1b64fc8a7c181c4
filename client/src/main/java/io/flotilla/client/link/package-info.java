/**
 * The client's way to the nodes: connections, retries, and who leads what. One network thread does
 * all of its I/O. Depends on the public types and the contract.
 */
@NullMarked
package io.flotilla.client.link;

import org.jspecify.annotations.NullMarked;
