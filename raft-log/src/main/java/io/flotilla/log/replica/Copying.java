package io.flotilla.log.replica;

import io.flotilla.log.entry.Entry;
import io.flotilla.log.message.Message;
import io.flotilla.log.segment.Outline;
import io.flotilla.log.store.Base;
import io.flotilla.log.store.StoredLog;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Moves copies of committed entries and of bases between replicas, outside Raft. */
final class Copying {
  private static final int BYTES_PER_REPLY = 1 << 20;

  private Copying() {}

  /**
   * Asks a member for entries from a stored index on, and keeps those that are this log's: the same
   * term at the same index is the same entry (Raft, section 5.3). It waits for the answer.
   */
  static Optional<Message.Copies> copies(
      Context context, StoredLog log, int nodeId, long fromIndex) {
    return ask(
        context,
        nodeId,
        id -> new Message.CopyRequest(id, log.id(), fromIndex),
        reply -> {
          Message.Copies all = (Message.Copies) reply;
          List<Entry> own = all.entries().stream().takeWhile(entry -> isOf(log, entry)).toList();
          return new Message.Copies(all.id(), fromIndex, all.prefixIndex(), own);
        });
  }

  private static boolean isOf(StoredLog log, Entry entry) {
    return Outline.isCompacted(entry.index())
        || (entry.index() <= log.storedIndex() && log.termAt(entry.index()) == entry.term());
  }

  /** Asks a member for its base, and waits for the answer. */
  static Optional<Base> base(Context context, StoredLog log, int nodeId) {
    return ask(
            context,
            nodeId,
            id -> new Message.BaseRequest(id, log.id()),
            reply -> ((Message.BaseReply) reply).state())
        .filter(ByteBuf::isReadable)
        .map(Base::readFrom);
  }

  /** Reads the reply on the host's event loop. Nothing if there is none. */
  private static <T> Optional<T> ask(
      Context context, int nodeId, LongFunction<Message> request, Function<Message.Reply, T> read) {
    Duration wait = context.config().electionTimeout().multipliedBy(5);
    CompletableFuture<Optional<T>> answer =
        context
            .loop()
            .submit(
                result ->
                    context
                        .peers()
                        .ask(nodeId, request, wait)
                        .whenComplete(
                            (reply, failure) ->
                                result.complete(Optional.ofNullable(reply).map(read))));
    return answer.exceptionally(stopped -> Optional.empty()).join();
  }

  /** The entry may still be in the tail, if this replica has not heard of its commit. */
  static void answer(Context context, Replica replica, Peer from, Message.CopyRequest request) {
    StoredLog log = replica.log();
    long index = request.fromIndex();
    Consumer<List<Entry>> reply =
        entries ->
            from.session()
                .send(
                    new Message.Copies(
                        request.id(), index, log.segments().firstIndex() - 1, entries));
    if (index > log.lastIndex()) {
      reply.accept(List.of());
    } else if (index > log.storedIndex()) {
      reply.accept(List.of(log.tailEntry(index)));
    } else {
      replica
          .handle()
          .readEntries(index, BYTES_PER_REPLY)
          .exceptionally(unreadable -> List.of())
          .thenAcceptAsync(
              entries -> {
                reply.accept(entries);
                entries.forEach(Entry::release);
              },
              context.loop());
    }
  }
}
