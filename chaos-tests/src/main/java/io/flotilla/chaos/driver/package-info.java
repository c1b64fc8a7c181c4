/**
 * Kafka's client and Flotilla's behind the same few interfaces, with what their errors promise. An
 * object belongs to the thread that opened it. It depends only on {@code history}.
 */
@NullMarked
package io.flotilla.chaos.driver;

import org.jspecify.annotations.NullMarked;
