/**
 * Judges a history: one pass over its events gives a verdict with a witness for each anomaly. It
 * runs on its caller's thread, and depends only on {@code history}.
 */
@NullMarked
package io.flotilla.chaos.checker;

import org.jspecify.annotations.NullMarked;
