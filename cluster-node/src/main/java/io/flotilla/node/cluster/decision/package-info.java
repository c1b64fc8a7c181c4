/**
 * The rules for changing the metadata: an image and a command give events and an answer. It does no
 * I/O and starts no thread. Depends on metadata and placement.
 */
@NullMarked
package io.flotilla.node.cluster.decision;

import org.jspecify.annotations.NullMarked;
