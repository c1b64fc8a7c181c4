/**
 * The {@code flotilla} command: one class for each command, which parses, calls and prints. It runs
 * on the main thread. It depends on the node's launcher and settings, and nothing depends on it.
 */
@NullMarked
package io.flotilla.cli;

import org.jspecify.annotations.NullMarked;
