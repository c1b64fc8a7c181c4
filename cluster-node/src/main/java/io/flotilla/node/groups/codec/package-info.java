/**
 * The bytes of the records in the offsets topic, each led by a format version. It keeps no state.
 * Depends on groups, their state, and the cluster's encoder.
 */
@NullMarked
package io.flotilla.node.groups.codec;

import org.jspecify.annotations.NullMarked;
