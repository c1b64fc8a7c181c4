/**
 * The {@code flotilla} command: finds the command that a line names, runs it on the main thread,
 * and turns its failure into a sentence. It depends on the packages below, and nothing depends on
 * it.
 */
@NullMarked
package io.flotilla.cli;

import org.jspecify.annotations.NullMarked;
