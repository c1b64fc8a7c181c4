package io.flotilla.node.kafka.wire;

import io.flotilla.node.outcome.Causes;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * The requests of one connection from their start until their replies have left, which they do in
 * the order of the requests. Owned by the channel's event loop.
 */
final class ReplyQueue {
  private static final int MAX_PRODUCES_IN_FLIGHT = 256;

  private record Exchange(
      Request request, Budget.Claim claim, CompletableFuture<? extends ApiMessage> reply) {}

  private final Channel channel;
  private final Runnable whenFinished;
  private final Consumer<Throwable> whenFailed;
  private final Queue<Exchange> running = new ArrayDeque<>();
  private final Queue<Budget.Claim> unsent = new ArrayDeque<>();
  private boolean producing;
  private boolean sendScheduled;
  private long finished;

  ReplyQueue(Channel channel, Runnable whenFinished, Consumer<Throwable> whenFailed) {
    this.channel = channel;
    this.whenFinished = whenFinished;
    this.whenFailed = whenFailed;
  }

  /**
   * Produces overlap each other. Any other request runs alone, so that it sees what came before it
   * as it would on Kafka, and so that a client that does not read gets one large reply at most.
   */
  boolean admits(ApiKeys api) {
    return isEmpty()
        || (producing
            && api == ApiKeys.PRODUCE
            && running.size() + unsent.size() < MAX_PRODUCES_IN_FLIGHT);
  }

  /** Takes over the claim, and keeps it until the request is done, even if the client is gone. */
  void add(Request request, Budget.Claim claim, CompletableFuture<? extends ApiMessage> reply) {
    producing = request.api() == ApiKeys.PRODUCE;
    running.add(new Exchange(request, claim, reply));
    reply.whenComplete((body, failure) -> completed());
  }

  /**
   * All the replies that complete in one turn of the loop leave in one write. Any but a produce's
   * may be large, so it is encoded at once: only then does it count against its budget.
   */
  private void completed() {
    if (!channel.eventLoop().inEventLoop()) {
      channel.eventLoop().execute(this::completed);
      return;
    }
    if (!producing) {
      writeCompleted();
    }
    if (!sendScheduled) {
      sendScheduled = true;
      channel.eventLoop().execute(this::sendCompleted);
    }
  }

  private void sendCompleted() {
    sendScheduled = false;
    writeCompleted();
    channel.flush();
    whenFinished.run();
  }

  private void writeCompleted() {
    while (!running.isEmpty() && running.element().reply().isDone()) {
      Exchange next = running.remove();
      try {
        write(next.request(), next.reply().join(), next.claim());
      } catch (RuntimeException | OutOfMemoryError e) {
        next.claim().release();
        channel.flush();
        whenFailed.accept(Causes.unwrap(e));
      }
    }
  }

  /** While the reply waits for its reader, nothing but its bytes and its claim is kept. */
  private void write(Request request, ApiMessage reply, Budget.Claim claim) {
    try {
      if (request.expectsReply() && channel.isActive()) {
        ChannelFuture sent = ReplyWriter.write(channel, request, reply, claim);
        unsent.add(claim);
        sent.addListener(outcome -> left(claim));
      } else {
        claim.release();
        finished++;
      }
    } finally {
      SliceRecords.closeAllIn(reply);
    }
  }

  private void left(Budget.Claim claim) {
    unsent.remove(claim);
    claim.release();
    finished++;
    whenFinished.run();
  }

  boolean isEmpty() {
    return running.isEmpty() && unsent.isEmpty();
  }

  /** Whether the client is waiting for this node. */
  boolean isWorking() {
    return !running.isEmpty();
  }

  /** Whether the oldest running request holds memory that another connection awaits. */
  boolean worksWithContendedMemory() {
    return isWorking() && running.element().claim().isContended();
  }

  /** How many requests have finished so far. */
  long finished() {
    return finished;
  }

  /** Whether a reply that the client has not read holds memory that another connection awaits. */
  boolean holdsUpOthers() {
    return unsent.stream().anyMatch(Budget.Claim::isContended);
  }
}
