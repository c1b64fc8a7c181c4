package io.flotilla.log.replica;

import io.flotilla.log.entry.Entry;
import io.flotilla.log.message.Message;
import io.flotilla.log.store.StoredLog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Moves copies of committed entries between replicas, outside Raft, for a repair. */
final class Copying {
  private static final int BYTES_PER_REPLY = 1 << 20;

  private Copying() {}

  /**
   * Asks a member for entries from a stored index on, and keeps those that are this log's: the same
   * term at the same index is the same entry (Raft, section 5.3). For any thread.
   */
  static CompletableFuture<List<Entry>> request(
      Context context, StoredLog log, int nodeId, long fromIndex) {
    Duration wait = context.config().electionTimeout().multipliedBy(5);
    return context
        .loop()
        .submit(
            result ->
                context
                    .peers()
                    .ask(nodeId, id -> new Message.CopyRequest(id, log.id(), fromIndex), wait)
                    .whenComplete(
                        (reply, failure) -> {
                          if (reply instanceof Message.Copies copies) {
                            result.complete(
                                copies.entries().stream()
                                    .takeWhile(entry -> isOf(log, entry))
                                    .toList());
                          } else {
                            result.completeExceptionally(failure);
                          }
                        }));
  }

  private static boolean isOf(StoredLog log, Entry entry) {
    return entry.index() <= log.storedIndex() && log.termAt(entry.index()) == entry.term();
  }

  /** The entry may still be in the tail, if this replica has not heard of its commit. */
  static void answer(Context context, Replica replica, Peer from, Message.CopyRequest request) {
    StoredLog log = replica.log();
    long index = request.fromIndex();
    Consumer<List<Entry>> reply =
        entries -> from.session().send(new Message.Copies(request.id(), index, entries));
    if (index < 0 || index > log.lastIndex()) {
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
