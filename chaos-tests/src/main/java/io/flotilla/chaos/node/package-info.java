/**
 * The process of a node under test: the real node, on a disk and a clock that take orders. One
 * thread serves the orders. It depends only on {@code history}.
 */
@NullMarked
package io.flotilla.chaos.node;

import org.jspecify.annotations.NullMarked;
