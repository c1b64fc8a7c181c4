/**
 * A node as a whole: wires the log host, the core and the fronts, and starts and stops them. It is
 * safe to use from any thread, and may depend on every package but the launcher.
 */
@NullMarked
package io.flotilla.node;

import org.jspecify.annotations.NullMarked;
