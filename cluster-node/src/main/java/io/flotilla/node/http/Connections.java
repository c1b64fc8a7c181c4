package io.flotilla.node.http;

import io.netty.channel.Channel;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Bounds what clients hold between them. At either bound it closes the most sluggish one, so a
 * probe or a scrape always gets through. Owned by the network thread.
 */
final class Connections {
  static final int MAX_OPEN = 128;
  static final int MAX_UNSENT_BYTES = 32 << 20;

  /** In the order of their last requests. */
  private final Set<Channel> open = new LinkedHashSet<>();

  /** The sizes of the answers that are being sent, oldest first. */
  private final Map<Channel, Integer> unsent = new LinkedHashMap<>();

  void opened(Channel channel) {
    if (open.size() >= MAX_OPEN) {
      open.iterator().next().close();
    }
    open.add(channel);
    channel.closeFuture().addListener(gone -> open.remove(channel));
  }

  void asked(Channel channel) {
    if (open.remove(channel)) {
      open.add(channel);
    }
  }

  /** Makes room for an answer. One that is over the bound by itself is sent alone. */
  void sending(Channel channel, int bytes) {
    while (!unsent.isEmpty() && unsentBytes() + bytes > MAX_UNSENT_BYTES) {
      Channel slowest = unsent.keySet().iterator().next();
      unsent.remove(slowest);
      slowest.close();
    }
    unsent.put(channel, bytes);
  }

  /** The answer has left, or has failed to. */
  void sent(Channel channel) {
    unsent.remove(channel);
  }

  private long unsentBytes() {
    return unsent.values().stream().mapToLong(Integer::longValue).sum();
  }
}
