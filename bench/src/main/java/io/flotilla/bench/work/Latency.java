package io.flotilla.bench.work;

import static java.util.Objects.requireNonNull;

import io.flotilla.load.Target;
import io.flotilla.load.Values;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The workloads that time each record of a paced load, from when it was due. */
final class Latency {
  private Latency() {}

  static List<Figure> untilAcknowledged(Stage stage, Shape shape) {
    try (Producers producers = new Producers(stage, shape)) {
      producers.writeFor(stage.leadIn());
      return Figure.tailOf(producers.writeFor(stage.length()));
    }
  }

  static List<Figure> untilConsumed(Stage stage, Shape shape, Duration leadIn, Duration length) {
    Map<Long, CompletableFuture<Boolean>> unread = new ConcurrentHashMap<>();
    UnaryOperator<Target> untilRead =
        producer ->
            (number, value) -> {
              CompletableFuture<Boolean> read = new CompletableFuture<>();
              unread.put(number, read);
              producer
                  .send(number, value)
                  .whenComplete(
                      (written, failure) -> {
                        if (failure != null) {
                          read.completeExceptionally(failure);
                        }
                      });
              return read;
            };
    try (Producers producers = new Producers(stage, shape);
        Reading reading =
            new Reading(
                stage.clients().reader(producers.topic().name(), shape.partitions()),
                value -> requireNonNull(unread.remove(Values.numberOf(value))).complete(true))) {
      producers.writeFor(leadIn, untilRead);
      return Figure.tailOf(producers.writeFor(length, untilRead));
    }
  }
}
