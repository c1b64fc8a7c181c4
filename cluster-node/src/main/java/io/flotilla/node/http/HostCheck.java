package io.flotilla.node.http;

import io.flotilla.node.settings.HttpSettings;
import io.netty.util.NetUtil;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Stops DNS rebinding. A page can have its own name resolve to this node, and the browser then
 * takes the node for that page's origin, but it still sends the page's name as the Host.
 */
final class HostCheck {
  private static final Pattern HOST_AND_PORT =
      Pattern.compile("(\\[[^]]+]|[^:]+?)\\.?(?::[0-9]*)?");

  private final Set<String> names;

  /** A name is the same in either case, and with or without a final dot. */
  HostCheck(Set<String> names) {
    this.names =
        names.stream()
            .map(name -> name.toLowerCase(Locale.ROOT).replaceFirst("\\.$", ""))
            .collect(Collectors.toUnmodifiableSet());
  }

  /** The port is not compared, since a forwarded one differs from the one that is bound. */
  void check(String header) {
    Matcher parts = HOST_AND_PORT.matcher(header.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new HttpRefusal(400, "The Host header is not a host with an optional port.");
    }
    String host = parts.group(1);
    if (!names.contains(host)
        && !NetUtil.isValidIpV4Address(host)
        && !NetUtil.isValidIpV6Address(host)) {
      throw new HttpRefusal(
          403,
          "This node does not answer under the name '%s': add it to %s, or use an IP address."
              .formatted(host, HttpSettings.ALLOWED_HOSTS));
    }
  }
}
