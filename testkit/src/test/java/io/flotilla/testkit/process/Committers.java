package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Stock consumers that each commit one partition's offset, and wait for the answer, in a loop. */
final class Committers implements AutoCloseable {
  private final List<? extends Consumer<?, ?>> consumers;
  private final TopicPartition partition;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Committers(List<? extends Consumer<?, ?>> consumers, TopicPartition partition) {
    this.consumers = consumers;
    this.partition = partition;
    consumers.forEach(it -> it.assign(List.of(partition)));
  }

  long commitsPerSecond(Duration time) throws Exception {
    long start = System.nanoTime();
    List<Callable<Long>> loops = new ArrayList<>();
    consumers.forEach(it -> loops.add(() -> commitUntil(it, start + time.toNanos())));
    long commits = 0;
    for (Future<Long> loop : threads.invokeAll(loops)) {
      commits += loop.get();
    }
    return Math.round(commits * 1e9 / (System.nanoTime() - start));
  }

  private long commitUntil(Consumer<?, ?> consumer, long deadlineNanos) {
    long commits = 0;
    do {
      consumer.commitSync(Map.of(partition, new OffsetAndMetadata(++commits)));
    } while (System.nanoTime() - deadlineNanos < 0);
    assertThat(consumer.committed(Set.of(partition)).get(partition).offset()).isEqualTo(commits);
    return commits;
  }

  @Override
  public void close() {
    threads.shutdown();
    consumers.forEach(Consumer::close);
  }
}
