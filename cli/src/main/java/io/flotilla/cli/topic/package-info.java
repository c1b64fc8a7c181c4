/**
 * The {@code topic} commands, one class each, which parse, call and print. They run on the main
 * thread. They depend on the console and on a connected client.
 */
@NullMarked
package io.flotilla.cli.topic;

import org.jspecify.annotations.NullMarked;
