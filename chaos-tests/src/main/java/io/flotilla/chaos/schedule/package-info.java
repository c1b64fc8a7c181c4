/**
 * Which faults strike, in which order and at whom, as a pure function of a suite and a seed. It
 * starts no thread, and depends only on {@code fault} and {@code cluster}.
 */
@NullMarked
package io.flotilla.chaos.schedule;

import org.jspecify.annotations.NullMarked;
