/**
 * Consumer groups as the fronts see them: the interface, and the immutable values that pass through
 * it. It keeps no state. Depends on metadata.
 */
@NullMarked
package io.flotilla.node.groups;

import org.jspecify.annotations.NullMarked;
