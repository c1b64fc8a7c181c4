/** Flotilla's and Kafka's clusters as processes on loopback, and what they use of the machine. */
@NullMarked
package io.flotilla.bench.cluster;

import org.jspecify.annotations.NullMarked;
