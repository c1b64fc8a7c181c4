package io.flotilla.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
  private static final TopicPartition PARTITION = new TopicPartition("jobs", 0);

  private final WorkQueue queue = new WorkQueue(WorkOptions.Order.KEY);

  @Test
  void aKeyWaitsForItselfAloneAndTheCommitForTheOldest() throws InterruptedException {
    add("a", "a", "b");
    WorkQueue.Task first = queue.take();
    WorkQueue.Task other = queue.take();
    queue.end(other, true);
    assertThat(other.record.offset()).isEqualTo(2);
    assertThat(queue.finished()).containsEntry(PARTITION, 0L);

    queue.end(first, true);
    assertThat(queue.finished()).containsEntry(PARTITION, 1L);
    queue.end(queue.take(), true);
    assertThat(queue.finished()).containsEntry(PARTITION, 3L);
  }

  @Test
  void aPartitionLeavesOnlyOnceItsRunningRecordHasEnded() throws InterruptedException {
    add("a", "a", "b");
    WorkQueue.Task running = queue.take();
    Thread reader = Thread.currentThread();
    new Thread(
            () -> {
              await().until(() -> reader.getState() == Thread.State.WAITING);
              queue.end(running, true);
            })
        .start();

    assertThat(queue.withdraw(Set.of(PARTITION))).containsExactly(entry(PARTITION, 1L));
    assertThat(queue.finished()).isEmpty();
  }

  private void add(String... keys) {
    for (int i = 0; i < keys.length; i++) {
      queue.add(new StoredRecord(PARTITION, i, 0, keys[i].getBytes(UTF_8), null, List.of()));
    }
  }
}
