package io.flotilla.node.settings;

import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A host and a port as they are written in a setting.
 *
 * @param host empty for every interface
 */
public record Address(String host, int port) {
  static final String LOOPBACK = "127.0.0.1";
  static final int MAX_PORT = 65_535;

  private static final Pattern SYNTAX =
      Pattern.compile("(?:\\[([0-9a-fA-F:.]+(?:%\\w+)?)]|([\\w.-]{0,253})):([0-9]{1,5})");
  private static final Pattern WILDCARD = Pattern.compile("[0.:]*");

  static Address parse(String text) {
    Matcher parts = SYNTAX.matcher(text);
    Format.require(parts.matches());
    int port = Integer.parseInt(parts.group(3));
    Format.require(port >= 1 && port <= MAX_PORT);
    String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
    return new Address(host.toLowerCase(Locale.ROOT), port);
  }

  boolean isWildcard() {
    return WILDCARD.matcher(host).matches();
  }

  boolean isLoopback() {
    return host.equals("localhost") || host.startsWith("127.") || host.equals("::1");
  }

  Address withPort(int newPort) {
    return new Address(host, newPort);
  }

  InetSocketAddress unresolved() {
    return InetSocketAddress.createUnresolved(host, port);
  }

  /** The address to listen on; the key is the setting to blame if there is none. */
  InetSocketAddress resolve(Setting<?> key) {
    var resolved = host.isEmpty() ? new InetSocketAddress(port) : new InetSocketAddress(host, port);
    if (resolved.isUnresolved()) {
      throw new SettingsException(
          key + " names the host " + Text.quote(host) + ", which does not resolve to an address.");
    }
    return resolved;
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
