/**
 * The rules of the classic protocol, in which members join a generation and their leader assigns.
 * It does no I/O and starts no thread. Depends on groups and their state.
 */
@NullMarked
package io.flotilla.node.groups.classic;

import org.jspecify.annotations.NullMarked;
