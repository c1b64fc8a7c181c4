/**
 * The {@code perf} commands, which measure a cluster from the main thread. They depend on the load
 * driver, the console, a connected client, and the way that records are read.
 */
@NullMarked
package io.flotilla.cli.perf;

import org.jspecify.annotations.NullMarked;
