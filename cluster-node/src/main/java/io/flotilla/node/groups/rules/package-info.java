/**
 * The group coordinator's state machine: it picks a group's protocol, and keeps its offsets. It
 * does no I/O and starts no thread. Depends on groups, their state and the two protocols.
 */
@NullMarked
package io.flotilla.node.groups.rules;

import org.jspecify.annotations.NullMarked;
