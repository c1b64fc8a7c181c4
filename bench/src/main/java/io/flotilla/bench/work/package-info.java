/** The workloads. Each is written once, and does not know whose cluster or client it has. */
@NullMarked
package io.flotilla.bench.work;

import org.jspecify.annotations.NullMarked;
