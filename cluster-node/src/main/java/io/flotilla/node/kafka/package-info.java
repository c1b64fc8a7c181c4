/**
 * The Kafka front: listens for clients, and joins the wire layer to the API handlers. Connections
 * run on the log's event loop or on their own; depends on the cluster, the partitions and settings.
 */
@NullMarked
package io.flotilla.node.kafka;

import org.jspecify.annotations.NullMarked;
