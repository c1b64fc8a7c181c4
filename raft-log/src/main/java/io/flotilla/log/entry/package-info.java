/**
 * Raft entries and the bytes they are made of, as both the disk and the network carry them. Values
 * belong to whichever thread holds them. Depends on the public types alone.
 */
@NullMarked
package io.flotilla.log.entry;

import org.jspecify.annotations.NullMarked;
