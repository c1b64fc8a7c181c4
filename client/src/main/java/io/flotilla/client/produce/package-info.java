/**
 * The producer. Callers add records to a partition's lane, and the network thread takes batches
 * from the lanes to their leaders. Depends on link and batch.
 */
@NullMarked
package io.flotilla.client.produce;

import org.jspecify.annotations.NullMarked;
