/**
 * A node as an operating-system process: its main, and the one launcher that starts and stops such
 * processes. Calls block on the caller's thread. It depends on the node and its settings.
 */
@NullMarked
package io.flotilla.node.launch;

import org.jspecify.annotations.NullMarked;
