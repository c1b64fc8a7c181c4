/**
 * The library's entry point, which wires the other packages together. Its state belongs to the
 * host's event loop. It may depend on every other package, and none depends on it.
 */
@NullMarked
package io.flotilla.log.host;

import org.jspecify.annotations.NullMarked;
