/**
 * The {@code chaos} command. It runs on the main thread, which a signal interrupts. Nothing depends
 * on it.
 */
@NullMarked
package io.flotilla.chaos.cli;

import org.jspecify.annotations.NullMarked;
