package io.flotilla.node.settings;

import java.net.InetSocketAddress;

/**
 * One port for clients. A client is told the other nodes' listeners of the same name.
 *
 * @param name in upper case
 * @param bindAddress resolved, and possibly the wildcard address
 * @param advertisedHost never the wildcard address; an IPv6 address has no brackets
 */
public record Listener(
    String name, InetSocketAddress bindAddress, String advertisedHost, int advertisedPort) {
  /** The {@code host:port} to give a client. */
  public String advertisedAddress() {
    return new Address(advertisedHost, advertisedPort).toString();
  }
}
