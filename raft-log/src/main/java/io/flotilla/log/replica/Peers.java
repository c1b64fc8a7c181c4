package io.flotilla.log.replica;

import io.flotilla.log.Member;
import io.flotilla.log.message.Message;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that this one has a session with. The host's event loop changes it; any thread reads.
 */
final class Peers {
  private final Map<Integer, Peer> byNodeId = new ConcurrentHashMap<>();

  void add(Peer peer) {
    byNodeId.put(peer.member().nodeId(), peer);
  }

  void remove(int nodeId) {
    byNodeId.remove(nodeId);
  }

  @Nullable Peer ofNode(int nodeId) {
    return byNodeId.get(nodeId);
  }

  /** Null also when the node is reachable, but with another directory. */
  @Nullable Peer of(Member member) {
    Peer peer = byNodeId.get(member.nodeId());
    return peer != null && peer.member().equals(member) ? peer : null;
  }

  Set<Integer> nodeIds() {
    return byNodeId.keySet();
  }

  void broadcast(Message message) {
    byNodeId.values().forEach(peer -> peer.session().send(message));
  }
}
