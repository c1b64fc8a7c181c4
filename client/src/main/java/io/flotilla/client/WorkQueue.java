package io.flotilla.client;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The records that a pool has read and not finished: which of them may run, and how far it is safe
 * to commit. Safe to use from any thread.
 */
final class WorkQueue {
  /** The records of one line run one after another. */
  private record Line(TopicPartition partition, Object key) {}

  /** One partition's share. */
  private static final class Progress {
    final NavigableSet<Long> unfinished = new TreeSet<>();
    long nextOffset;
    int running;
    boolean withdrawn;
  }

  private final WorkOptions.Order order;
  private final Map<TopicPartition, Progress> partitions = new HashMap<>();

  /** For each line that has a record ready or running, those behind it. */
  private final Map<Line, Deque<StoredRecord>> lines = new HashMap<>();

  private final Deque<Task> ready = new ArrayDeque<>();
  private boolean closed;

  /** A record that may run. */
  static final class Task {
    final StoredRecord record;
    private final Line line;

    private Task(StoredRecord record, Line line) {
      this.record = record;
      this.line = line;
    }
  }

  WorkQueue(WorkOptions.Order order) {
    this.order = order;
  }

  synchronized void add(StoredRecord record) {
    Progress progress = partitions.computeIfAbsent(record.partition(), it -> new Progress());
    progress.unfinished.add(record.offset());
    progress.nextOffset = record.offset() + 1;
    Line line = lineOf(record);
    Deque<StoredRecord> behind = lines.get(line);
    if (behind == null) {
      lines.put(line, new ArrayDeque<>(1));
      ready.add(new Task(record, line));
      notifyAll();
    } else {
      behind.add(record);
    }
  }

  /** Waits for a record that may run. Null once the queue is closed. */
  synchronized @Nullable Task take() throws InterruptedException {
    while (ready.isEmpty() && !closed) {
      wait();
    }
    if (closed) {
      return null;
    }
    Task task = ready.removeFirst();
    progressOf(task).running++;
    return task;
  }

  /** A record that has failed stays unfinished, and holds up its line and the commits. */
  synchronized void end(Task task, boolean succeeded) {
    Progress progress = progressOf(task);
    progress.running--;
    if (succeeded) {
      progress.unfinished.remove(task.record.offset());
    }
    if (succeeded && !progress.withdrawn) {
      StoredRecord next = requireNonNull(lines.get(task.line)).poll();
      if (next == null) {
        lines.remove(task.line);
      } else {
        ready.add(new Task(next, task.line));
      }
    }
    notifyAll();
  }

  synchronized int backlog(TopicPartition partition) {
    Progress progress = partitions.get(partition);
    return progress == null ? 0 : progress.unfinished.size();
  }

  /** For each partition, the offset before which every record is finished. */
  synchronized Map<TopicPartition, Long> finished() {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    partitions.forEach(
        (partition, it) ->
            offsets.put(
                partition, it.unfinished.isEmpty() ? it.nextOffset : it.unfinished.first()));
    return offsets;
  }

  /** Starts no more records of these, waits for those that run, and says how far they finished. */
  synchronized Map<TopicPartition, Long> withdraw(Set<TopicPartition> gone)
      throws InterruptedException {
    ready.removeIf(task -> gone.contains(task.record.partition()));
    lines.keySet().removeIf(line -> gone.contains(line.partition()));
    List<Progress> leaving = gone.stream().map(partitions::get).filter(Objects::nonNull).toList();
    leaving.forEach(progress -> progress.withdrawn = true);
    while (leaving.stream().anyMatch(progress -> progress.running > 0)) {
      wait();
    }
    Map<TopicPartition, Long> offsets = finished();
    offsets.keySet().retainAll(gone);
    partitions.keySet().removeAll(gone);
    return offsets;
  }

  /** Starts no more records. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }

  private Progress progressOf(Task task) {
    return requireNonNull(partitions.get(task.record.partition()));
  }

  /** The key is copied, since the handler may change the record's array. */
  private Line lineOf(StoredRecord record) {
    byte[] key = record.key();
    if (order == WorkOptions.Order.PARTITION) {
      return new Line(record.partition(), order);
    }
    return new Line(
        record.partition(), key == null ? record.offset() : ByteBuffer.wrap(key.clone()));
  }
}
