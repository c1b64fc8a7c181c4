/**
 * The Java client's public API. Start at {@link io.flotilla.client.FlotillaClient}. Each type
 * states its thread safety, and those that state none are immutable. The packages below are
 * internal.
 */
@NullMarked
package io.flotilla.client;

import org.jspecify.annotations.NullMarked;
