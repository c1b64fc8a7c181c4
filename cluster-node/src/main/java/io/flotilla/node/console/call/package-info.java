/**
 * Questions from the console of one node to that of others, as JSON over the connections between
 * the nodes. It runs on the console's worker. Depends on the cluster and the log host.
 */
@NullMarked
package io.flotilla.node.console.call;

import org.jspecify.annotations.NullMarked;
