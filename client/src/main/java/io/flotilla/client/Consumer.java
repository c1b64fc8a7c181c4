package io.flotilla.client;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Reads committed records, each partition's in order, and goes on across changes of leader.
 *
 * <p>For one thread at a time: a call while another thread is inside throws {@link
 * IllegalStateException}. Only {@link #wakeUp} may come from anywhere. A call that makes no sense
 * now, such as a commit without a group or a seek in a partition that is not assigned, throws that
 * too. What the cluster refuses is a {@link FlotillaException}.
 */
public interface Consumer extends AutoCloseable {
  /** Joins the group, whose members share the partitions of these topics. Not after an assign. */
  default void subscribe(String... topics) {
    subscribe(List.of(topics), new RebalanceListener() {});
  }

  /** The same, with a listener. Calling it again changes the topics and the listener. */
  void subscribe(Collection<String> topics, RebalanceListener listener);

  /** Reads exactly these partitions from now on, without joining a group. Not after a subscribe. */
  void assign(Collection<TopicPartition> partitions);

  /** The partitions that are being read. A subscriber's change only within {@link #poll}. */
  Set<TopicPartition> assignment();

  /**
   * The epoch in which a subscriber has its assignment, or 0 while it is out of its group. No two
   * members own a partition in the same epoch.
   */
  int memberEpoch();

  /**
   * The next records, as soon as there are any; or none once the timeout is over. An outage makes
   * it return none, and is no error.
   */
  List<StoredRecord> poll(Duration timeout);

  /** Makes the poll that is waiting, or else the next one, return at once. */
  void wakeUp();

  /** Goes on from this place. An end or a time is looked up before this returns. */
  void seek(TopicPartition partition, Place place);

  /**
   * The offset after all that polls have returned. It also moves past offsets whose records were
   * compacted away, so it comes to reach the partition's end.
   */
  long position(TopicPartition partition);

  /** Keeps polls from returning records of these partitions. They stay assigned. */
  void pause(Collection<TopicPartition> partitions);

  void resume(Collection<TopicPartition> partitions);

  /** Commits the position in each assigned partition, and waits until that is durable. */
  void commit();

  /** Commits for each partition the offset of the next record to read, and waits. */
  void commit(Map<TopicPartition, Long> offsets);

  /**
   * Commits the positions without waiting. Commits are made in the order of their calls. The future
   * completes on the client's network thread, so what is chained to it must not block.
   */
  CompletableFuture<Void> commitAsync();

  /** The same for the given offsets. */
  CompletableFuture<Void> commitAsync(Map<TopicPartition, Long> offsets);

  /** Commits if that is automatic, gives up the partitions, and leaves the group. */
  @Override
  void close();
}
