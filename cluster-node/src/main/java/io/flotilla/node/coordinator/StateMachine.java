package io.flotilla.node.coordinator;

/**
 * The state of one partition of an internal topic, on the node that leads it. Each new leader makes
 * a fresh one, and applies what the partition holds.
 *
 * @param <E> its events
 */
public interface StateMachine<E> {
  /**
   * Nothing else changes the stored state. Compaction leaves only the last event of each key, so an
   * event must not rely on any before it.
   */
  void apply(E event);

  /** Called once, after the stored events and before any other step. */
  void resume(Step<E> step);

  /** Called about ten times a second, for whatever is due. */
  void tick(Step<E> step);
}
