/**
 * The cluster's metadata: the immutable image, and the events that change it. It does no I/O and
 * starts no thread. Depends on placement, and on the values of the log library.
 */
@NullMarked
package io.flotilla.node.metadata;

import org.jspecify.annotations.NullMarked;
