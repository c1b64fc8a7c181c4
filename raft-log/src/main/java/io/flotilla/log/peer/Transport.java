package io.flotilla.log.peer;

import io.flotilla.log.HostConfig;
import io.flotilla.log.Member;
import io.flotilla.log.loop.HostLoop;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a session open with every other founder that is up. Of each pair, the higher id dials. It
 * belongs to the host's event loop, but for {@link #bind} and {@link #shutDown}, which block.
 */
public final class Transport {
  private static final Logger LOG = LoggerFactory.getLogger(Transport.class);
  private static final Duration REDIAL = Duration.ofMillis(100);

  /** A handshake takes several turns of both loops, which are busiest just when nodes come back. */
  private static final int HANDSHAKE_TIMEOUTS = 3;

  private final HostConfig config;
  private final HostLoop loop;
  private final Formation formation;
  private final Lanes lanes;
  private final Session.Handler handler;
  private final Map<Integer, Session> sessions = new HashMap<>();

  /** The nodes whose names did not resolve at the last try, so that each spell is logged once. */
  private final Set<Integer> unresolved = new HashSet<>();

  public Transport(HostConfig config, HostLoop loop, Formation formation, Session.Handler handler) {
    this.config = config;
    this.loop = loop;
    this.formation = formation;
    this.lanes = new Lanes(loop, config.electionTimeout().multipliedBy(HANDSHAKE_TIMEOUTS));
    this.handler = handler;
  }

  /** Opens the peer port, unless the node is alone. */
  public void bind() {
    if (config.founders().size() > 1) {
      lanes.bind(
          config.bindAddress(),
          new Acceptor(
              config.nodeId(),
              formation,
              lanes,
              (peer, data, control) -> open(peer, data, control, () -> {})));
    }
  }

  public void start() {
    formation.start();
    lanes.startAccepting();
    config
        .founders()
        .forEach(
            (nodeId, address) -> {
              if (nodeId < config.nodeId()) {
                dial(nodeId, address);
              }
            });
  }

  public void flush() {
    sessions.values().forEach(Session::flush);
  }

  private void dial(int nodeId, InetSocketAddress address) {
    Runnable redial = () -> loop.schedule(REDIAL, () -> dial(nodeId, address));
    lanes.resolve(
        address,
        resolved -> {
          if (resolved.isUnresolved()) {
            if (unresolved.add(nodeId)) {
              LOG.warn(
                  "Waiting for the name of node {}, {}, to resolve",
                  nodeId,
                  address.getHostString());
            }
            redial.run();
          } else {
            unresolved.remove(nodeId);
            new Dialler(
                    resolved,
                    nodeId,
                    lanes,
                    formation,
                    (peer, data, control) -> open(peer, data, control, redial),
                    redial)
                .start();
          }
        });
  }

  private void open(Member peer, Connection data, Connection control, Runnable afterClose) {
    // A node dials again only once it has given up on its last session.
    Optional.ofNullable(sessions.get(peer.nodeId())).ifPresent(Session::close);
    Session session =
        new Session(
            peer,
            data,
            control,
            config.electionTimeout(),
            loop,
            handler,
            () -> {
              sessions.remove(peer.nodeId());
              afterClose.run();
            });
    sessions.put(peer.nodeId(), session);
    session.start();
  }

  /** Ends all sessions, so that the other nodes elect new leaders at once. */
  public void close() {
    lanes.stopListening();
    List.copyOf(sessions.values()).forEach(Session::close);
  }

  public void shutDown() {
    lanes.shutDown();
  }
}
