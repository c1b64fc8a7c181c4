/**
 * What a coordinator's rules are written against: a state machine that takes steps, and emits
 * events and replies. It does no I/O and starts no thread. Depends on metadata.
 */
@NullMarked
package io.flotilla.node.coordinator;

import org.jspecify.annotations.NullMarked;
