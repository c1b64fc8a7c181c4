/**
 * What is stored of groups, the events that change it, and the roster that both protocols keep. It
 * does no I/O and starts no thread. Depends on groups and coordinator.
 */
@NullMarked
package io.flotilla.node.groups.state;

import org.jspecify.annotations.NullMarked;
