package io.flotilla.node.metrics;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Figures that have to be asked of another thread, a disk or another node. A scrape waits only a
 * moment for them, and then shows the previous answer. One question is under way at a time, so a
 * source that hangs collects no backlog. Owned by the HTTP worker.
 */
final class Sampler<T> {
  private static final Logger LOG = LoggerFactory.getLogger(Sampler.class);

  /** Longer than the usual scrape intervals, so that there is a previous answer to show. */
  private static final Duration MAX_AGE = Duration.ofSeconds(90);

  private static final Duration PATIENCE = Duration.ofMillis(80);
  private static final Duration PATIENCE_WITH_NOTHING_TO_SHOW = Duration.ofSeconds(4);

  private record Sample<T>(Optional<T> value, long askedNanos) {}

  private final Supplier<CompletableFuture<T>> source;
  private final LongSupplier nanoClock;
  private volatile Sample<T> latest;
  private CompletableFuture<?> asked = completedFuture(null);
  private boolean everAsked;

  Sampler(Supplier<CompletableFuture<T>> source, LongSupplier nanoClock) {
    this.source = source;
    this.nanoClock = nanoClock;
    latest = new Sample<>(Optional.empty(), nanoClock.getAsLong());
  }

  /** Asks again, and completes when the scrape should go on. It never fails. */
  CompletableFuture<?> refresh() {
    Duration patience = PATIENCE;
    if (asked.isDone()) {
      if (!everAsked || isTooOld()) {
        patience = PATIENCE_WITH_NOTHING_TO_SHOW;
      }
      everAsked = true;
      long now = nanoClock.getAsLong();
      asked =
          source
              .get()
              .thenAccept(value -> latest = new Sample<>(Optional.of(value), now))
              .exceptionally(
                  failure -> {
                    LOG.debug("A scrape shows older figures", failure);
                    return null;
                  });
    }
    return asked.copy().completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Empty before the first answer, and once the last one is too old. */
  Optional<T> value() {
    return isTooOld() ? Optional.empty() : latest.value();
  }

  Duration age() {
    return Duration.ofNanos(nanoClock.getAsLong() - latest.askedNanos());
  }

  private boolean isTooOld() {
    return age().compareTo(MAX_AGE) > 0;
  }
}
