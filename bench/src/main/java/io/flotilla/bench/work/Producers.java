package io.flotilla.bench.work;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flotilla.bench.client.Clients.Writer;
import io.flotilla.bench.cluster.BenchException;
import io.flotilla.load.Driver;
import io.flotilla.load.Load;
import io.flotilla.load.Measurement;
import io.flotilla.load.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** A new topic, and the producers of a {@link Shape} for it. One thread at a time drives them. */
final class Producers implements AutoCloseable {
  private static final byte[] DIGITS = "0123456789abcdef".getBytes(US_ASCII);

  private final Shape shape;
  private final Topic topic;
  private final List<Writer> writers = new ArrayList<>();
  private final BlockingQueue<Writer> free = new LinkedBlockingQueue<>();
  private long acknowledged;

  Producers(Stage stage, Shape shape) {
    this.shape = shape;
    topic = new Topic(stage, shape.partitions());
    for (int i = 0; i < shape.producers(); i++) {
      writers.add(stage.clients().writer(topic.name(), shape.settings()));
    }
    free.addAll(writers);
  }

  Topic topic() {
    return topic;
  }

  long acknowledged() {
    return acknowledged;
  }

  /** Writes for a time, and returns once all that was written can be read. */
  Measurement writeFor(Duration time) {
    return writeFor(time, UnaryOperator.identity());
  }

  /** The same, through a target that may settle each record later than the producers do. */
  Measurement writeFor(Duration time, UnaryOperator<Target> wrapper) {
    long endNanos = System.nanoTime() + time.toNanos();
    return stored(
        drive(Long.MAX_VALUE, wrapper.apply(this::send), () -> System.nanoTime() - endNanos >= 0));
  }

  void write(long records) {
    stored(drive(records, this::send, () -> false));
  }

  void writeOneToEachPartition() {
    stored(
        drive(
            shape.partitions(),
            (number, value) -> writers.get(0).send((int) number, null, value),
            () -> false));
  }

  /** Writes until it is told to stop, or a write fails. */
  Measurement writeUntil(BooleanSupplier stop) {
    return drive(Long.MAX_VALUE, this::send, stop);
  }

  @Override
  public void close() {
    writers.forEach(Writer::close);
    topic.close();
  }

  private Measurement drive(long records, Target target, BooleanSupplier stop) {
    Measurement result =
        new Driver(new Load(records, shape.recordBytes(), shape.perSecond())).run(target, stop);
    acknowledged += result.records();
    return result;
  }

  private Measurement stored(Measurement result) {
    result
        .firstFailure()
        .ifPresent(
            cause -> {
              throw new BenchException("A write failed: " + cause.getMessage(), cause);
            });
    topic.awaitStored(acknowledged);
    return result;
  }

  private CompletableFuture<?> send(long number, byte[] value) {
    if (shape.content() == Shape.Content.TEXT) {
      for (int i = 0; i < value.length; i++) {
        value[i] = DIGITS[value[i] & 0xF];
      }
    }
    byte[] key =
        shape.content() == Shape.Content.KEYED ? ("key-" + number).getBytes(US_ASCII) : null;
    int partition = ThreadLocalRandom.current().nextInt(shape.partitions());
    if (!shape.waits()) {
      return writers.get((int) (number % writers.size())).send(partition, key, value);
    }
    Writer writer = nextFree();
    return writer.send(partition, key, value).whenComplete((done, failure) -> free.add(writer));
  }

  private Writer nextFree() {
    try {
      return free.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BenchException("The load was interrupted.", e);
    }
  }
}
