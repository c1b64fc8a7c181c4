/**
 * The {@code cluster} command, and the rules of what is healthy. It runs on the main thread. It
 * depends on the console and on a connected client.
 */
@NullMarked
package io.flotilla.cli.cluster;

import org.jspecify.annotations.NullMarked;
