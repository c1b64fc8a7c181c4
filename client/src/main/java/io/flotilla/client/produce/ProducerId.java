package io.flotilla.client.produce;

import io.flotilla.client.FlotillaException;
import io.flotilla.client.link.Failures;
import io.flotilla.client.link.Link;
import io.flotilla.v1.RecordServiceGrpc;
import io.flotilla.v1.RecordsProto.CreateProducerIdRequest;
import io.flotilla.v1.RecordsProto.CreateProducerIdResponse;
import org.jspecify.annotations.Nullable;

/** The id under which a producer numbers its batches. Owned by the network thread. */
final class ProducerId {
  private final Link link;
  private final Runnable whenKnown;
  private long value = -1;
  private boolean asking;
  private @Nullable FlotillaException lastFailure;

  ProducerId(Link link, Runnable whenKnown) {
    this.link = link;
    this.whenKnown = whenKnown;
  }

  /** -1 while there is none. */
  long value() {
    return value;
  }

  @Nullable FlotillaException lastFailure() {
    return lastFailure;
  }

  /** Whether there is an id. If not, it asks for one. */
  boolean ensure() {
    if (value < 0 && !asking) {
      asking = true;
      link.ask(
              RecordServiceGrpc.getCreateProducerIdMethod(),
              CreateProducerIdRequest.getDefaultInstance())
          .whenCompleteAsync(this::take, link.loop());
    }
    return value >= 0;
  }

  void discard() {
    value = -1;
  }

  private void take(CreateProducerIdResponse response, @Nullable Throwable failure) {
    asking = false;
    lastFailure = failure == null ? null : Failures.of(failure);
    if (failure == null) {
      value = response.getProducerId();
      whenKnown.run();
    }
  }
}
