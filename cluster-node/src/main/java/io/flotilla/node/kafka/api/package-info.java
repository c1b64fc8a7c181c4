/**
 * One handler for each Kafka API, which translates between Kafka's messages and the rules below.
 * Handlers run on their connection's loop; they depend on the wire, the partitions and the cluster.
 */
@NullMarked
package io.flotilla.node.kafka.api;

import org.jspecify.annotations.NullMarked;
