/**
 * From {@code --bootstrap} to a client, or to a sentence that says what is there instead. Each
 * address is probed on a thread of its own. It depends on the console, the client and the launcher.
 */
@NullMarked
package io.flotilla.cli.connect;

import org.jspecify.annotations.NullMarked;
