/**
 * The event loop that owns a host's state, and the one place where its faults end up. Any thread
 * may hand it work. Depends on nothing else.
 */
@NullMarked
package io.flotilla.log.loop;

import org.jspecify.annotations.NullMarked;
