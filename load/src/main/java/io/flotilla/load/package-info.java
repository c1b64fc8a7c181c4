/**
 * The load driver: makes records, paces them into a {@link io.flotilla.load.Target}, and times
 * them. It sends on the caller's thread. It knows no client, so that all can get the same load.
 */
@NullMarked
package io.flotilla.load;

import org.jspecify.annotations.NullMarked;
