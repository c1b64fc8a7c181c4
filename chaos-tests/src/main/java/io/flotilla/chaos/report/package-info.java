/**
 * Shows a verdict to people: as text, and as one HTML page with charts. It runs on its caller's
 * thread, and depends only on {@code checker} and {@code history}.
 */
@NullMarked
package io.flotilla.chaos.report;

import org.jspecify.annotations.NullMarked;
