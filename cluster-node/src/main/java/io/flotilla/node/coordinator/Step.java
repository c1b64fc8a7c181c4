package io.flotilla.node.coordinator;

import io.flotilla.node.metadata.MetadataImage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One decision of a state machine: all that it may know of the world, and the events it emits. */
public final class Step<E> {
  private final StateMachine<E> machine;
  private final MetadataImage image;
  private final long epochMillis;
  private final long uptimeMillis;
  private final List<E> events = new ArrayList<>();

  public Step(StateMachine<E> machine, MetadataImage image, long epochMillis, long uptimeMillis) {
    this.machine = machine;
    this.image = image;
    this.epochMillis = epochMillis;
    this.uptimeMillis = uptimeMillis;
  }

  /** Never older than the image behind any stored event, whichever node emitted that. */
  public MetadataImage image() {
    return image;
  }

  /** The time of day, for what is stored. It may jump. */
  public long epochMillis() {
    return epochMillis;
  }

  /**
   * How long this machine has been able to answer, for timeouts. It stands still while the node is
   * frozen or cannot write, so that no client is blamed for that.
   */
  public long uptimeMillis() {
    return uptimeMillis;
  }

  /** Applies an event now. No reply from here on leaves until the event is durable. */
  public void emit(E event) {
    machine.apply(event);
    events.add(event);
  }

  public List<E> events() {
    return Collections.unmodifiableList(events);
  }
}
