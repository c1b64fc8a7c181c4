/**
 * The sequence numbers of idempotent producers (KIP-98, KIP-360). It does no I/O, and its state
 * belongs to the host's event loop. Depends on {@code entry}.
 */
@NullMarked
package io.flotilla.log.producer;

import org.jspecify.annotations.NullMarked;
