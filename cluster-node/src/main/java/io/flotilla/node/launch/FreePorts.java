package io.flotilla.node.launch;

import io.flotilla.node.settings.GrpcSettings;
import io.flotilla.node.settings.HttpSettings;
import io.flotilla.node.settings.Peers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds room for a {@link LocalCluster}. A port looks free while its node is down, so each process
 * takes its rows from a block of its own, which it marks by listening on the block's first port.
 */
public final class FreePorts {
  // Below the range that the operating system takes outgoing ports from, so that no connection
  // takes a node's port while the node is down.
  private static final int LOWEST = 20_000;
  private static final int BLOCKS = 22;
  private static final int KAFKA_PORTS_PER_BLOCK = GrpcSettings.PORT_DISTANCE;
  private static final int PORTS_PER_BLOCK = Peers.PORT_DISTANCE + KAFKA_PORTS_PER_BLOCK;

  private static @Nullable ServerSocket mark;
  private static int nextInBlock = 1;

  private FreePorts() {}

  /** The first of a row of free loopback ports, whose gRPC, HTTP and peer ports are free too. */
  public static synchronized int row(int nodes) {
    int block = ownBlock();
    for (int attempt = 0; attempt < KAFKA_PORTS_PER_BLOCK; attempt++) {
      if (nextInBlock + nodes > KAFKA_PORTS_PER_BLOCK) {
        nextInBlock = 1;
      }
      int first = block + nextInBlock;
      nextInBlock += nodes;
      if (IntStream.range(first, first + nodes).allMatch(FreePorts::isFreeForNode)) {
        return first;
      }
    }
    throw new LaunchException("Found no " + nodes + " free ports in a row.");
  }

  private static int ownBlock() {
    int start = ThreadLocalRandom.current().nextInt(BLOCKS);
    for (int i = 0; mark == null; i++) {
      try {
        mark =
            new ServerSocket(
                LOWEST + (start + i) % BLOCKS * PORTS_PER_BLOCK,
                1,
                InetAddress.getLoopbackAddress());
      } catch (IOException taken) {
        if (i == BLOCKS) {
          throw new LaunchException("Found no free block of ports.", taken);
        }
      }
    }
    return mark.getLocalPort();
  }

  private static boolean isFreeForNode(int port) {
    return isFree(port)
        && isFree(port + GrpcSettings.PORT_DISTANCE)
        && isFree(port + HttpSettings.PORT_DISTANCE)
        && isFree(port + Peers.PORT_DISTANCE);
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
