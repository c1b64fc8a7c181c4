/**
 * What nodes say to each other, and how it is framed. Values belong to whichever thread holds them.
 * Depends on {@code entry}.
 */
@NullMarked
package io.flotilla.log.message;

import org.jspecify.annotations.NullMarked;
