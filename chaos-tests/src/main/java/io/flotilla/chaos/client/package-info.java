/**
 * The load: clients that do what a seeded generator says, and record what they see. Each has a
 * thread of its own. It depends on {@code driver} and {@code history}.
 */
@NullMarked
package io.flotilla.chaos.client;

import org.jspecify.annotations.NullMarked;
