/**
 * Writes and reads record batches in the format that nodes store, Kafka's format 2. Each object is
 * for one thread at a time. Depends on the public types and the codecs.
 */
@NullMarked
package io.flotilla.client.batch;

import org.jspecify.annotations.NullMarked;
