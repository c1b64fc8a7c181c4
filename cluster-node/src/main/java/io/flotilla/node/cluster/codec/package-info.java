/**
 * The bytes of the metadata log and of calls between nodes, each led by a format version. It keeps
 * no state. Depends on metadata and decision.
 */
@NullMarked
package io.flotilla.node.cluster.codec;

import org.jspecify.annotations.NullMarked;
