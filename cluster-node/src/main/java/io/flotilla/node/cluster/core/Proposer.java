package io.flotilla.node.cluster.core;

import io.flotilla.log.Leadership;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.ClusterException;
import io.flotilla.node.cluster.ClusterException.Reason;
import io.flotilla.node.cluster.codec.CallCodec;
import io.flotilla.node.cluster.codec.ReplyCodec;
import io.flotilla.node.cluster.decision.Answer;
import io.flotilla.node.cluster.decision.Call.Proposal;
import io.flotilla.node.cluster.decision.Command;
import io.flotilla.node.cluster.decision.Reply;
import io.flotilla.node.metadata.MetadataImage;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Takes a command to whichever node leads the metadata, again and again until one decides it. Every
 * attempt carries the same id, so the command takes effect once. Owned by the core thread.
 */
final class Proposer {
  private static final int MAX_PROPOSAL_BYTES = 4 << 20;
  private static final Duration ATTEMPT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration PAUSE = Duration.ofMillis(50);

  private final CoreThread thread;
  private final LogHost host;
  private final Waits waits;
  private final LocalImage image;
  private final int memberCount;

  Proposer(CoreThread thread, LogHost host, Waits waits, LocalImage image, int memberCount) {
    this.thread = thread;
    this.host = host;
    this.waits = waits;
    this.image = image;
    this.memberCount = memberCount;
  }

  /**
   * Completes on the core thread, once the local image agrees with the answer. A refusal fails it
   * with a {@link ClusterException}.
   */
  CompletableFuture<Reply> propose(Command command, boolean validateOnly, Deadline deadline) {
    byte[] request = CallCodec.encode(new Proposal(UUID.randomUUID(), command, validateOnly));
    Delivery delivery = new Delivery(request, deadline);
    if (request.length > MAX_PROPOSAL_BYTES) {
      delivery.fail(
          Reason.INVALID_REQUEST, "A change takes at most " + MAX_PROPOSAL_BYTES + " bytes.");
    } else {
      delivery.attempt();
    }
    return delivery.result;
  }

  private Leadership leadership() {
    return host.leadership(MetadataImage.LOG_ID);
  }

  private boolean reachesMajority() {
    return host.reachableNodes().size() > memberCount / 2;
  }

  /** One command on its way. */
  private final class Delivery {
    private final CompletableFuture<Reply> result = new CompletableFuture<>();
    private final byte[] request;
    private final Deadline deadline;
    private boolean sent;

    Delivery(byte[] request, Deadline deadline) {
      this.request = request;
      this.deadline = deadline;
    }

    void attempt() {
      Leadership leadership = leadership();
      if (deadline.hasPassed()) {
        giveUp("No leader of the metadata answered in time");
      } else if (!reachesMajority()) {
        giveUp(
            "This node reaches %d of the %d nodes, and a change needs a majority"
                .formatted(host.reachableNodes().size(), memberCount));
      } else if (leadership.hasLeader()) {
        sent = true;
        thread.after(
            host.call(leadership.leader(), request, deadline.remainingUpTo(ATTEMPT_TIMEOUT)),
            reply -> received(ReplyCodec.decode(reply)),
            unanswered -> thread.schedule(PAUSE, this::attempt));
      } else {
        thread.after(
            waits.until(() -> leadership().hasLeader() || !reachesMajority(), deadline.remaining()),
            met -> attempt());
      }
    }

    private void received(Reply reply) {
      if (reply.answer() instanceof Answer.Undecided) {
        thread.schedule(PAUSE, this::attempt);
        return;
      }
      thread.after(
          image.reaches(reply.endOffset(), deadline.remaining()),
          reached -> {
            if (reply.answer() instanceof Answer.Refused refused) {
              fail(refused.reason(), refused.message());
            } else if (reached) {
              result.complete(reply);
            } else {
              fail(Reason.TIMED_OUT, "The change is made, but has not reached this node in time.");
            }
          });
    }

    private void giveUp(String cause) {
      if (sent) {
        fail(Reason.TIMED_OUT, cause + "; the change may still take effect.");
      } else {
        fail(Reason.UNAVAILABLE, cause + "; nothing was changed.");
      }
    }

    void fail(Reason reason, String message) {
      result.completeExceptionally(new ClusterException(reason, message));
    }
  }
}
