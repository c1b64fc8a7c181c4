/**
 * The running core: follows and writes the metadata log, and keeps this node's replicas in step
 * with it. Its state belongs to the core thread. Depends on decision, codec and the log host.
 */
@NullMarked
package io.flotilla.node.cluster.core;

import org.jspecify.annotations.NullMarked;
