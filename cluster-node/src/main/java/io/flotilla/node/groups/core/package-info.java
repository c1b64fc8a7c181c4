/**
 * Runs the group coordinator's state machine over the offsets topic, on the coordinator's thread.
 * Depends on groups, their rules and codec, the shards, and the settings.
 */
@NullMarked
package io.flotilla.node.groups.core;

import org.jspecify.annotations.NullMarked;
