/**
 * The types that a user of the library meets. Start at {@code io.flotilla.log.host.LogHost}. All of
 * them are safe to use from any thread, and depend on no other package of the library.
 */
@NullMarked
package io.flotilla.log;

import org.jspecify.annotations.NullMarked;
