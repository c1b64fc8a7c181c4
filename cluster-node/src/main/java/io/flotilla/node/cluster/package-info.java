/**
 * What a front may ask of the core, and how the core refuses. All of it is safe to use from any
 * thread. Depends on metadata, settings and the log library, and not on the packages below it.
 */
@NullMarked
package io.flotilla.node.cluster;

import org.jspecify.annotations.NullMarked;
