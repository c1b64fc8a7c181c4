package io.flotilla.log.peer;

import io.flotilla.log.message.Message;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One attempt to open a session with a node of a lower id. The data lane comes first and the
 * control lane second, so the other side is always ready before this one.
 */
final class Dialler implements Connection.Receiver {
  private final InetSocketAddress address;
  private final int nodeId;
  private final Lanes lanes;
  private final Formation formation;
  private final Paired paired;
  private final Runnable onFailure;
  private final long sessionId = ThreadLocalRandom.current().nextLong();
  private final List<Connection> connections = new ArrayList<>();
  private boolean over;

  Dialler(
      InetSocketAddress address,
      int nodeId,
      Lanes lanes,
      Formation formation,
      Paired paired,
      Runnable onFailure) {
    this.address = address;
    this.nodeId = nodeId;
    this.lanes = lanes;
    this.formation = formation;
    this.paired = paired;
    this.onFailure = onFailure;
  }

  void start() {
    connect(Message.Lane.DATA);
  }

  private void abandon() {
    if (!over) {
      over = true;
      connections.forEach(Connection::close);
      onFailure.run();
    }
  }

  private void connect(Message.Lane lane) {
    connections.add(lanes.connect(address, lane, formation.hello(lane, sessionId), this));
  }

  @Override
  public void received(Connection connection, Message message) {
    if (over) {
      return;
    }
    if (!(message instanceof Message.Hello hello)
        || !formation.admit(hello)
        || hello.from().nodeId() != nodeId) {
      abandon();
    } else if (connections.size() == 1) {
      // The other side starts to send as soon as it has both lanes, which is before this one does.
      connection.setReading(false);
      connect(Message.Lane.CONTROL);
    } else {
      over = true;
      paired.connected(hello.from(), connections.get(0), connection);
      connections.get(0).setReading(true);
    }
  }

  @Override
  public void closed(Connection connection) {
    abandon();
  }
}
