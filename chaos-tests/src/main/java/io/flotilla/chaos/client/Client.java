package io.flotilla.chaos.client;

import java.time.Duration;

/** One process of a history. It belongs to the thread that runs it. */
interface Client extends AutoCloseable {
  /** Does a little work, and returns within a second or so. */
  void step() throws InterruptedException;

  /** Brings its operations to an end, of which the last may be left unknown. */
  @Override
  void close();

  /** A client that rests before each piece of its work. */
  static Client repeating(Duration rest, Runnable work, Runnable close) {
    return new Client() {
      @Override
      public void step() throws InterruptedException {
        Thread.sleep(rest.toMillis());
        work.run();
      }

      @Override
      public void close() {
        close.run();
      }
    };
  }
}
