/**
 * A data directory: the stored state of each replica, its recovery, and its checkpoints. The state
 * belongs to the host's event loop, with threads of its own for slow work. Depends on {@code
 * journal}, {@code segment} and {@code producer}.
 */
@NullMarked
package io.flotilla.log.store;

import org.jspecify.annotations.NullMarked;
