/**
 * What happened in a run: the events, and their file formats. The recorder is safe to use from any
 * thread, and the rest runs on its caller's. It depends on no other package.
 */
@NullMarked
package io.flotilla.chaos.history;

import org.jspecify.annotations.NullMarked;
