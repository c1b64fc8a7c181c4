/**
 * Rewrites a log's closed segments without the records that later ones supersede. One thread runs a
 * round, and may wait for the disk. Depends on {@code segment} and {@code entry}.
 */
@NullMarked
package io.flotilla.log.compaction;

import org.jspecify.annotations.NullMarked;
