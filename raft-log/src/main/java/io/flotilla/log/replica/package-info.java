/**
 * A replica's life: leading, following and seeking a leader; acks, the ISR, and feeding followers.
 * It belongs to the host's event loop. Depends on {@code consensus}, {@code store} and {@code
 * peer}.
 */
@NullMarked
package io.flotilla.log.replica;

import org.jspecify.annotations.NullMarked;
