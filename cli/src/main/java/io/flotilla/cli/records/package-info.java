/**
 * The {@code produce} and {@code consume} commands, and records as lines. They run on the main
 * thread, and acknowledgements arrive on the client's. They depend on the console and a connected
 * client.
 */
@NullMarked
package io.flotilla.cli.records;

import org.jspecify.annotations.NullMarked;
