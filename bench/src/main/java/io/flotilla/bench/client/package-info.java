/** Kafka's client and Flotilla's, behind the little that a workload needs of either. */
@NullMarked
package io.flotilla.bench.client;

import org.jspecify.annotations.NullMarked;
