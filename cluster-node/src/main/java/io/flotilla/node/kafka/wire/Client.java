package io.flotilla.node.kafka.wire;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;

/** A connection, as its service sees it. */
public interface Client {
  /** The event loop that owns the connection. */
  ScheduledExecutorService loop();

  /** The address that the client connects from, after a slash as Kafka shows it. */
  String host();

  /** After the delay, starts no more requests, and closes once the others are answered. */
  void dismissAfter(Duration delay);
}
