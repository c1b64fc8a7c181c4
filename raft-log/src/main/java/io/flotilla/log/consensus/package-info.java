/**
 * Ratis, behind plain types: it decides votes, log matching and commitment over Flotilla's storage.
 * It runs on the host's event loop. Depends on {@code store}, {@code message} and the seam.
 */
@NullMarked
package io.flotilla.log.consensus;

import org.jspecify.annotations.NullMarked;
