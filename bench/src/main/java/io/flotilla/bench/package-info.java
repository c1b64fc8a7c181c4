/** The command: it gives each side its turns, and prints the comparison. */
@NullMarked
package io.flotilla.bench;

import org.jspecify.annotations.NullMarked;
