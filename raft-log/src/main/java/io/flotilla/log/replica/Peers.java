package io.flotilla.log.replica;

import io.flotilla.log.Member;
import io.flotilla.log.message.Message;
import io.flotilla.log.peer.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that this one has a session with. The host's event loop changes it; any thread reads.
 */
final class Peers {
  private final Map<Integer, Peer> byNodeId = new ConcurrentHashMap<>();

  void add(Peer peer) {
    byNodeId.put(peer.nodeId(), peer);
  }

  void remove(int nodeId) {
    byNodeId.remove(nodeId);
  }

  @Nullable Peer of(int nodeId) {
    return byNodeId.get(nodeId);
  }

  /** Those of some nodes that can be reached. */
  List<Peer> among(List<Integer> nodeIds) {
    return nodeIds.stream().flatMap(nodeId -> Stream.ofNullable(of(nodeId))).toList();
  }

  /** Sends the request made for a new id. The future fails with UNREACHABLE or TIMED_OUT. */
  CompletableFuture<Message.Reply> ask(int nodeId, LongFunction<Message> request, Duration wait) {
    Peer peer = of(nodeId);
    return peer == null
        ? CompletableFuture.failedFuture(Session.unreachable(nodeId))
        : peer.session().ask(request, wait);
  }

  Stream<Member> members() {
    return byNodeId.values().stream().map(peer -> peer.session().peer());
  }

  void broadcast(Message message) {
    byNodeId.values().forEach(peer -> peer.session().send(message));
  }
}
