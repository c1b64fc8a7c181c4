package io.flotilla.log.producer;

/**
 * The memory that the logs of one node share for their producers. While there is enough, a log may
 * take far more than its even share. It belongs to the host's event loop.
 */
public final class ProducerRoom {
  static final int PER_LOG = 10_000;
  static final int PER_NODE = 250_000;

  private int logs;
  private int producers;

  void add(int moreLogs, int moreProducers) {
    logs += moreLogs;
    producers += moreProducers;
  }

  /** Whether a log with this many producers has to forget one. */
  boolean isExceededBy(int ofOneLog) {
    return ofOneLog > PER_LOG || (producers > PER_NODE && ofOneLog > PER_NODE / logs);
  }
}
