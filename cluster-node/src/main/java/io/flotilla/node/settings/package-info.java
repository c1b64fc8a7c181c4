/**
 * Every node and topic setting: its name, its default, and what it accepts. All values are
 * immutable and safe on any thread. It depends only on the log library's public types.
 */
@NullMarked
package io.flotilla.node.settings;

import org.jspecify.annotations.NullMarked;
