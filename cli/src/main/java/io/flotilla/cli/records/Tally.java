package io.flotilla.cli.records;

import static java.util.Objects.requireNonNull;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Report;
import io.flotilla.cli.console.Words;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.Receipt;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** What became of the records of one input. The reading thread and the client's both count. */
final class Tally {
  private long sent;
  private long acknowledged;
  private long refused;
  private long unknown;
  private long firstLine;
  private @Nullable FlotillaException first;
  private volatile boolean hopeless;

  synchronized void follow(long line, CompletableFuture<Receipt> receipt) {
    sent++;
    receipt.whenComplete((done, failure) -> settle(line, failure));
  }

  /** Whether a record has failed for a reason that the next ones would fail for too. */
  boolean isHopeless() {
    return hopeless;
  }

  synchronized long acknowledged() {
    return acknowledged;
  }

  synchronized Report report(String topic) {
    return new Report()
        .fact("topic", topic)
        .fact("records", sent)
        .fact("acknowledged", acknowledged)
        .fact("refused", refused)
        .fact("unknown", unknown);
  }

  /** A sentence about the records that were not acknowledged, if there are any. */
  synchronized Optional<String> shortfall() {
    if (first == null) {
      return Optional.empty();
    }
    long failed = refused + unknown;
    return Optional.of(
        "%s of %s %s not acknowledged (%s refused, %s perhaps written), first on line %d: %s"
            .formatted(
                Words.number(failed),
                Words.count(sent, "record"),
                failed == 1 ? "was" : "were",
                Words.number(refused),
                Words.number(unknown),
                firstLine,
                ClusterAction.explain(first)));
  }

  private synchronized void settle(long line, @Nullable Throwable failure) {
    if (failure == null) {
      acknowledged++;
      return;
    }
    FlotillaException cause =
        (FlotillaException)
            (failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure);
    if (cause.isOutcomeUnknown()) {
      unknown++;
    } else {
      refused++;
    }
    if (first == null || line < firstLine) {
      first = cause;
      firstLine = line;
    }
    if (cause.reason() != FlotillaException.Reason.RECORD_TOO_LARGE
        && cause.reason() != FlotillaException.Reason.INVALID_RECORD) {
      hopeless = true;
    }
  }
}
