package io.flotilla.log.replica;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Paces this node's elections. Ratis starts a few threads for each, and the loss of a node calls
 * for hundreds at once.
 */
final class Elections {
  private static final int AT_ONCE = 24;

  private final Agenda agenda;
  private final Set<Replica> running = new HashSet<>();
  private final Set<Replica> waiting = new LinkedHashSet<>();
  private boolean retired;

  Elections(Agenda agenda) {
    this.agenda = agenda;
  }

  /** Whether the replica may campaign now. If not, it gets a turn when a place is free. */
  boolean tryStart(Replica replica) {
    if (running.size() >= AT_ONCE) {
      waiting.add(replica);
      return false;
    }
    waiting.remove(replica);
    return running.add(replica);
  }

  /**
   * The replica is neither campaigning nor about to. A place that it had, or was due, passes on.
   */
  void leave(Replica replica) {
    if (waiting.remove(replica) || running.remove(replica)) {
      waiting.stream().limit(AT_ONCE - running.size()).forEach(agenda::soon);
    }
  }

  /** From now on this node seeks no leadership. */
  void retire() {
    retired = true;
  }

  boolean isRetired() {
    return retired;
  }
}
