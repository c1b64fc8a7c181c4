package io.flotilla.chaos.client;

/** One process of a history. It belongs to the thread that runs it. */
interface Client extends AutoCloseable {
  /** Does a little work, and returns within a second or so. */
  void step() throws InterruptedException;

  /** Brings its operations to an end, of which the last may be left unknown. */
  @Override
  void close();
}
