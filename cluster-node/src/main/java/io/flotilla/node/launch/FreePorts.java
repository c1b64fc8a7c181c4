package io.flotilla.node.launch;

import io.flotilla.node.settings.GrpcSettings;
import io.flotilla.node.settings.Peers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Finds room for a {@link LocalCluster}. */
public final class FreePorts {
  // Below the range that the operating system takes outgoing ports from, so that no connection
  // takes a node's port while the node is down.
  private static final int LOWEST = 20_000;
  private static final int HIGHEST = 29_000;
  private static final int ATTEMPTS = 100;

  private FreePorts() {}

  /** The first of a row of free loopback ports, whose gRPC and peer ports are free too. */
  public static int row(int nodes) {
    return ThreadLocalRandom.current()
        .ints(ATTEMPTS, LOWEST, HIGHEST)
        .filter(
            first ->
                IntStream.range(first, first + nodes)
                    .allMatch(
                        port ->
                            isFree(port)
                                && isFree(port + GrpcSettings.PORT_DISTANCE)
                                && isFree(port + Peers.PORT_DISTANCE)))
        .findFirst()
        .orElseThrow(() -> new LaunchException("Found no " + nodes + " free ports in a row."));
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
