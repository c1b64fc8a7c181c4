package io.flotilla.log.peer;

import io.flotilla.log.LogException;
import io.flotilla.log.Member;
import io.flotilla.log.entry.ByteChain;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.message.Message;
import io.flotilla.log.message.MessageWriter;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.LongFunction;

/**
 * An unbroken period of contact with one other node, over both lanes. Nothing sent within a session
 * is lost unless the session ends, and a restart or a silence always ends it. So while it lasts, it
 * vouches for every quiet log that the two nodes share. It belongs to the host's event loop.
 */
public final class Session {
  /** Gets what happens in sessions, on the host's event loop. */
  public interface Handler {
    void opened(Session session);

    /** The entries of an append are released afterwards; retain those that are kept. */
    void received(Session session, Message message);

    void closed(Session session);
  }

  /** Heartbeats on the data lane wait behind entries and a busy loop, so they get longer. */
  private static final int DATA_LANE_TIMEOUTS = 5;

  private final Member peer;
  private final Connection data;
  private final Connection control;
  private final Duration timeout;
  private final HostLoop loop;
  private final Handler handler;
  private final Runnable onClose;
  private final ByteChain unsent = new ByteChain();
  private final Map<Long, CompletableFuture<Message.Reply>> awaited = new HashMap<>();
  private long lastRequestId;
  private boolean open = true;

  Session(
      Member peer,
      Connection data,
      Connection control,
      Duration timeout,
      HostLoop loop,
      Handler handler,
      Runnable onClose) {
    this.onClose = onClose;
    this.peer = peer;
    this.data = data;
    this.control = control;
    this.timeout = timeout;
    this.loop = loop;
    this.handler = handler;
  }

  void start() {
    Connection.Receiver receiver =
        new Connection.Receiver() {
          @Override
          public void received(Connection connection, Message message) {
            receive(message);
          }

          @Override
          public void closed(Connection connection) {
            close();
          }
        };
    data.handOverTo(receiver);
    control.handOverTo(receiver);
    data.keepAlive(timeout.multipliedBy(DATA_LANE_TIMEOUTS));
    control.keepAlive(timeout);
    handler.opened(this);
    if (!data.isOpen() || !control.isOpen()) {
      close();
    }
  }

  public Member peer() {
    return peer;
  }

  public int nodeId() {
    return peer.nodeId();
  }

  /** Whether the peer has answered a heartbeat that was sent within the election timeout. */
  public boolean hasHeardUsLately(long nowNanos) {
    return nowNanos - control.confirmedNanos() < timeout.toNanos();
  }

  /** Votes leave at once on the control lane, and all else with the next {@link #flush}. */
  public void send(Message message) {
    if (!open) {
      return;
    }
    if (message instanceof Message.VoteRequest || message instanceof Message.VoteReply) {
      control.send(message);
    } else {
      MessageWriter.write(message, unsent);
    }
  }

  /** Sends the waiting messages of all logs with one write. */
  public void flush() {
    if (unsent.size() > 0) {
      data.send(unsent);
    }
  }

  /** Sends the request made for a new id. The future fails with UNREACHABLE or TIMED_OUT. */
  public CompletableFuture<Message.Reply> ask(LongFunction<Message> request, Duration wait) {
    long id = ++lastRequestId;
    CompletableFuture<Message.Reply> reply = expiring(loop, peer.nodeId(), wait);
    awaited.put(id, reply);
    reply.whenComplete((answer, failure) -> awaited.remove(id));
    send(request.apply(id));
    return reply;
  }

  static CompletableFuture<Message.Reply> expiring(HostLoop loop, int nodeId, Duration wait) {
    CompletableFuture<Message.Reply> reply = new CompletableFuture<>();
    Future<?> timer =
        loop.schedule(
            wait,
            () ->
                reply.completeExceptionally(
                    new LogException(
                        LogException.Reason.TIMED_OUT,
                        "Node " + nodeId + " did not answer in time.")));
    reply.whenComplete((answer, failure) -> timer.cancel(false));
    return reply;
  }

  public static LogException unreachable(int nodeId) {
    return new LogException(
        LogException.Reason.UNREACHABLE, "Node " + nodeId + " cannot be reached.");
  }

  private void receive(Message message) {
    if (message instanceof Message.Reply reply) {
      Optional.ofNullable(awaited.get(reply.id())).ifPresent(waiting -> waiting.complete(reply));
    } else if (open) {
      handler.received(this, message);
    }
  }

  void close() {
    if (open) {
      open = false;
      unsent.drain().forEach(ByteBuf::release);
      data.close();
      control.close();
      onClose.run();
      handler.closed(this);
      List.copyOf(awaited.values())
          .forEach(reply -> reply.completeExceptionally(unreachable(peer.nodeId())));
    }
  }
}
