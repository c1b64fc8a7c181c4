package io.flotilla.chaos.driver;

import io.flotilla.chaos.history.Event;
import java.util.function.Consumer;

/** A producer, at the run's ack level. */
public interface Sink extends AutoCloseable {
  /**
   * Starts a send, and blocks only while the topic is unknown.
   *
   * @param onEnd gets its ok, fail or info, on any thread
   */
  void send(Event.Send send, Content content, Consumer<Event> onEnd);

  /** Ends every send, within a few request timeouts. */
  @Override
  void close();
}
