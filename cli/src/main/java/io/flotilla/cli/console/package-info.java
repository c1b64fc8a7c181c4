/**
 * What every command shares: its streams, tables, questions, progress and failures. Only progress
 * has a thread of its own. It depends on no other part of Flotilla.
 */
@NullMarked
package io.flotilla.cli.console;

import org.jspecify.annotations.NullMarked;
