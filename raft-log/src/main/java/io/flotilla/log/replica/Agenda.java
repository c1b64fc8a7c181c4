package io.flotilla.log.replica;

import io.flotilla.log.loop.HostLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Which replicas have something to do, and when. A replica that is not on it is quiet, and costs
 * neither time nor traffic.
 */
final class Agenda {
  private static final Duration TICK = Duration.ofMillis(25);

  private final HostLoop loop;
  private final Set<Replica> thisTurn = new LinkedHashSet<>();
  private final Set<Replica> waitingForRoom = new LinkedHashSet<>();
  private final Set<Replica> nextTick = new LinkedHashSet<>();

  Agenda(HostLoop loop) {
    this.loop = loop;
  }

  /** Gives a replica a turn when the loop's turn ends. */
  void soon(Replica replica) {
    thisTurn.add(replica);
    loop.requestTurnEnd();
  }

  /** Gives a replica a turn at the next tick. */
  void later(Replica replica) {
    if (nextTick.isEmpty()) {
      loop.schedule(TICK, this::tick);
    }
    nextTick.add(replica);
  }

  /** Gives a replica a turn after anything else has happened, ahead of those that came later. */
  void whenRoom(Replica replica) {
    waitingForRoom.add(replica);
  }

  void run() {
    if (thisTurn.isEmpty() && waitingForRoom.isEmpty()) {
      return;
    }
    waitingForRoom.addAll(thisTurn);
    List<Replica> due = new ArrayList<>(waitingForRoom);
    waitingForRoom.clear();
    thisTurn.clear();
    due.forEach(Replica::takeTurn);
  }

  private void tick() {
    thisTurn.addAll(nextTick);
    nextTick.clear();
  }
}
