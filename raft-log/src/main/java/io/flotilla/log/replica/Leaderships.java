package io.flotilla.log.replica;

import io.flotilla.log.HostListener;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.message.Message;
import io.flotilla.log.peer.Session;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Who leads each log of the cluster. Leaders tell every node themselves and the higher epoch wins,
 * so no failover waits for a controller. The host's event loop changes it; any thread reads.
 */
final class Leaderships {
  private final int selfId;
  private final Peers peers;
  private final HostListener listener;
  private final Map<LogId, Leadership> known = new ConcurrentHashMap<>();

  Leaderships(int selfId, Peers peers, HostListener listener) {
    this.selfId = selfId;
    this.peers = peers;
    this.listener = listener;
  }

  Leadership of(LogId log) {
    return known.getOrDefault(log, Leadership.UNKNOWN);
  }

  /** Tells all nodes of this one's own leadership, or of its end. */
  void announce(LogId log, Leadership leadership) {
    learn(log, leadership, selfId);
    peers.broadcast(new Message.Announce(log, leadership));
  }

  /** Only one node speaks for an epoch, and in order, so its latest word counts. */
  void learn(LogId log, Leadership leadership, int fromNodeId) {
    Leadership before = of(log);
    if (leadership.equals(Leadership.UNKNOWN)) {
      if (before.leader() == fromNodeId) {
        forget(log);
      }
    } else if (leadership.epoch() >= before.epoch() && !leadership.equals(before)) {
      known.put(log, leadership);
      listener.leadershipChanged(log, leadership);
    }
  }

  void forget(LogId log) {
    if (known.remove(log) != null) {
      listener.leadershipChanged(log, Leadership.UNKNOWN);
    }
  }

  void tellNewcomer(Session session) {
    known.forEach(
        (log, leadership) -> {
          if (leadership.leader() == selfId) {
            session.send(new Message.Announce(log, leadership));
          }
        });
  }

  void nodeLost(int nodeId) {
    known.forEach(
        (log, leadership) -> {
          if (leadership.leader() == nodeId) {
            learn(log, Leadership.vacant(leadership.epoch()), nodeId);
          }
        });
  }
}
