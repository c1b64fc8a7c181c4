/**
 * The committed part of a log: append-only files of batches, each with an index of its entries. The
 * host's event loop appends, and any thread reads. Depends on {@code entry} and {@code disk}.
 */
@NullMarked
package io.flotilla.log.segment;

import org.jspecify.annotations.NullMarked;
