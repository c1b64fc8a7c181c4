package io.flotilla.client;

import static java.util.Objects.requireNonNull;

/**
 * How a {@link WorkerPool} works.
 *
 * @param consumer those of its consumer, which must name a group. The pool does the committing.
 * @param workers how many threads call the handler; 8 by default
 * @param order which records wait for each other; by default those of one partition
 * @param maxBacklog a partition is paused while this many of its records are unfinished; 1,000
 */
public record WorkOptions(ConsumerOptions consumer, int workers, Order order, int maxBacklog) {
  /** Which records are processed one after another, in the order of their offsets. */
  public enum Order {
    PARTITION,
    /** Those of one partition that have the same key. Records without a key wait for none. */
    KEY
  }

  public WorkOptions {
    if (consumer.group() == null) {
      throw new IllegalArgumentException("A pool of workers needs the name of a group.");
    }
    requireNonNull(order, "order");
    Arguments.atLeast(1, workers, "The number of workers");
    Arguments.atLeast(1, maxBacklog, "The backlog");
  }

  public static WorkOptions inGroup(String group) {
    return of(ConsumerOptions.inGroup(group));
  }

  public static WorkOptions of(ConsumerOptions consumer) {
    return new WorkOptions(consumer, 8, Order.PARTITION, 1_000);
  }

  public WorkOptions withWorkers(int count) {
    return new WorkOptions(consumer, count, order, maxBacklog);
  }

  public WorkOptions withOrder(Order newOrder) {
    return new WorkOptions(consumer, workers, newOrder, maxBacklog);
  }

  public WorkOptions withMaxBacklog(int records) {
    return new WorkOptions(consumer, workers, order, records);
  }
}
