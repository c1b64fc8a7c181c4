package io.flotilla.bench.work;

import io.flotilla.bench.client.Clients.Reader;
import io.flotilla.bench.cluster.Patience;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A consumer that polls on a thread of its own, until it is closed. */
final class Reading implements AutoCloseable {
  static final Duration POLL = Duration.ofMillis(100);

  private final AtomicLong read = new AtomicLong();
  private final CompletableFuture<Void> ended;
  private volatile boolean closing;

  Reading(Reader reader, Consumer<byte[]> values) {
    Consumer<byte[]> counted = values.andThen(value -> read.incrementAndGet());
    ended =
        CompletableFuture.runAsync(
            () -> {
              try (reader) {
                while (!closing) {
                  reader.poll(POLL, counted);
                }
              }
            },
            task -> new Thread(task, "reading").start());
  }

  /** Returns once it has read so many records in all, and throws what has kept it from that. */
  void await(long records) {
    Patience.await(records + " records to be read", () -> ended.isDone() || read.get() >= records);
    ended.getNow(null);
  }

  @Override
  public void close() {
    closing = true;
    ended.join();
  }
}
