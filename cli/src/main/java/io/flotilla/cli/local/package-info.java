/**
 * The {@code local} and {@code node} commands, which run nodes. They work on the main thread. They
 * depend on the console, and on the node with its launcher and settings.
 */
@NullMarked
package io.flotilla.cli.local;

import org.jspecify.annotations.NullMarked;
