package io.flotilla.node.cluster.core;

import io.flotilla.node.cluster.decision.Call.CatchUp;
import io.flotilla.node.cluster.decision.Command;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.outcome.Causes;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Registers this node as it starts, and tries until that works. An unchanged registration stores
 * nothing, but its answer still brings the local image up to date. Owned by the core thread.
 */
final class Registrar {
  private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);
  private static final Duration ATTEMPT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final CoreThread thread;
  private final LocalImage image;
  private final Proposer proposer;
  private final Visibility visibility;
  private final Registration self;
  private final Runnable whenCurrent;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();

  /** It runs {@code whenCurrent} once the image has all that was decided before this start. */
  Registrar(
      CoreThread thread,
      LocalImage image,
      Proposer proposer,
      Visibility visibility,
      Registration self,
      Runnable whenCurrent) {
    this.thread = thread;
    this.image = image;
    this.proposer = proposer;
    this.visibility = visibility;
    this.self = self;
    this.whenCurrent = whenCurrent;
  }

  /**
   * Completes once the node is registered. A node that has been registered before waits for a
   * majority only for the given time, and then serves what metadata it has.
   */
  CompletableFuture<Void> register(Duration patience) {
    attempt(Deadline.after(patience));
    return ready;
  }

  private void attempt(Deadline serveAnywayAt) {
    Deadline deadline = Deadline.after(ATTEMPT_TIMEOUT);
    proposer
        .propose(new Command.RegisterNode(self), false, deadline)
        .thenCompose(reply -> visibility.everywhere(new CatchUp(reply.endOffset(), 0, 0), deadline))
        .whenComplete(
            (registered, failure) -> {
              if (failure == null) {
                thread.execute(whenCurrent);
                ready.complete(null);
              } else {
                retry(serveAnywayAt, Causes.unwrap(failure));
              }
            });
  }

  private void retry(Deadline serveAnywayAt, Throwable cause) {
    if (!ready.isDone() && serveAnywayAt.hasPassed() && image.get().node(self.nodeId()) != null) {
      LOG.warn("Serving the stored metadata, which may be out of date: {}", cause.getMessage());
      ready.complete(null);
    }
    thread.schedule(PAUSE, () -> attempt(serveAnywayAt));
  }
}
