/**
 * Turns a client's bytes into requests and replies into bytes, within bounded memory. A connection
 * belongs to its event loop. Knows no topic or cluster: it depends on the log's public types only.
 */
@NullMarked
package io.flotilla.node.kafka.wire;

import org.jspecify.annotations.NullMarked;
