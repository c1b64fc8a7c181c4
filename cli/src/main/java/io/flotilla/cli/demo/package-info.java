/**
 * The {@code demo} command, which kills a leader under load, with a thread for each ack level. It
 * depends on the launcher, the load driver, the client, the console and the way that records are
 * read.
 */
@NullMarked
package io.flotilla.cli.demo;

import org.jspecify.annotations.NullMarked;
