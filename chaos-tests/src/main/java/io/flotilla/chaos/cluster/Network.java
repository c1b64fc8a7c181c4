package io.flotilla.chaos.cluster;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.host.PeerProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The links between the nodes of an {@link OwnCluster}, each of which runs through a proxy. */
public final class Network implements AutoCloseable {
  /** The way from one node to another. */
  public record Link(int from, int to) {
    /** Both ways between each of some nodes and each of some others. */
    public static List<Link> between(List<Integer> some, List<Integer> others) {
      return Stream.concat(leading(some, others).stream(), leading(others, some).stream())
          .distinct()
          .toList();
    }

    /** The ways from each of some nodes to each of some others. */
    public static List<Link> leading(List<Integer> from, List<Integer> to) {
      return from.stream()
          .flatMap(one -> to.stream().map(other -> new Link(one, other)))
          .filter(link -> link.from != link.to)
          .toList();
    }

    private Link reversed() {
      return new Link(to, from);
    }

    @Override
    public String toString() {
      return from + ">" + to;
    }
  }

  /** A proxy carries the connections that one node dials, and so both ways of their traffic. */
  private final Map<Link, PeerProxy> byDialler = new HashMap<>();

  /** Opens the proxy through which one node dials another, and returns its port. */
  int route(int from, int to, int peerPort) {
    try {
      var proxy = new PeerProxy(new InetSocketAddress(InetAddress.getLoopbackAddress(), peerPort));
      byDialler.put(new Link(from, to), proxy);
      return proxy.address().getPort();
    } catch (IOException e) {
      throw new ChaosException("Cannot open a port for a proxy (" + e + ").", e);
    }
  }

  /** Drops all that goes these ways, and tells neither side. */
  public void cut(List<Link> links) {
    for (Link link : links) {
      proxy(link).silence(PeerProxy.Direction.THERE);
      proxy(link.reversed()).silence(PeerProxy.Direction.BACK);
    }
  }

  /** Delays the connections that are dialled along these links, both ways. */
  public void delay(List<Link> links, Duration delay) {
    links.forEach(link -> proxy(link).delay(delay));
  }

  /** The bytes that have been dropped or delayed between the two ends of a link. */
  public long hinderedBytes(Link link) {
    return proxy(link).hinderedBytes() + proxy(link.reversed()).hinderedBytes();
  }

  public void heal() {
    try {
      for (PeerProxy proxy : byDialler.values()) {
        proxy.heal();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      for (PeerProxy proxy : byDialler.values()) {
        proxy.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private PeerProxy proxy(Link link) {
    return requireNonNull(byDialler.get(link));
  }
}
