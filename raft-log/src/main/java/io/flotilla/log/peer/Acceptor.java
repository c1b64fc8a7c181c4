package io.flotilla.log.peer;

import io.flotilla.log.Member;
import io.flotilla.log.message.Message;
import java.util.HashMap;
import java.util.Map;

/** Pairs up the two lanes that a node of a higher id has dialled. */
final class Acceptor implements Connection.Receiver {
  private record Half(Member peer, long sessionId) {}

  private final int selfId;
  private final Formation formation;
  private final Lanes lanes;
  private final Paired paired;
  private final Map<Half, Connection> dataLanes = new HashMap<>();

  Acceptor(int selfId, Formation formation, Lanes lanes, Paired paired) {
    this.selfId = selfId;
    this.formation = formation;
    this.lanes = lanes;
    this.paired = paired;
  }

  @Override
  public void received(Connection connection, Message message) {
    if (!(message instanceof Message.Hello hello)) {
      connection.close();
      return;
    }
    boolean admitted = formation.admit(hello) && hello.from().nodeId() > selfId;
    Message.Hello reply = formation.hello(hello.lane(), hello.sessionId());
    Half half = new Half(hello.from(), hello.sessionId());
    Connection data = dataLanes.remove(half);
    if (!admitted) {
      // The reply lets the other node adopt this cluster, or see why it was turned away.
      connection.send(reply);
      connection.close();
    } else if (hello.lane() == Message.Lane.DATA) {
      dataLanes.put(half, connection);
      connection.send(reply);
    } else if (data == null) {
      connection.close();
    } else {
      lanes.moveToControlLoop(
          connection,
          () -> {
            connection.send(reply);
            paired.connected(hello.from(), data, connection);
          });
    }
  }

  @Override
  public void closed(Connection connection) {
    dataLanes.values().remove(connection);
  }
}
