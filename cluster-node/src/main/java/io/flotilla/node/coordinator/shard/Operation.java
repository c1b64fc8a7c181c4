package io.flotilla.node.coordinator.shard;

import io.flotilla.node.coordinator.Reply;
import io.flotilla.node.coordinator.Step;

/** What one call does with a state machine. It answers through the reply, and throws no refusal. */
public interface Operation<E, M, R> {
  void run(M machine, Step<E> step, Reply<R> reply);
}
