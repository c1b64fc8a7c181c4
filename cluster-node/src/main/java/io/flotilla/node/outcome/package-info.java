/**
 * How the parts of a request come to one outcome, and how a failure is read. It holds no state, is
 * safe on any thread, and depends on nothing.
 */
@NullMarked
package io.flotilla.node.outcome;

import org.jspecify.annotations.NullMarked;
