package io.flotilla.node.coordinator;

/** The way back to one caller. A state machine uses it once, in this step or a later one. */
public interface Reply<R> {
  void send(R result);

  void refuse(RuntimeException refusal);
}
