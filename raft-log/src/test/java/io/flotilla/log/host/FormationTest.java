package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.TIMEOUT;
import static io.flotilla.log.host.Hosts.assertHeld;
import static io.flotilla.log.host.Hosts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.LogException.Reason;
import io.flotilla.log.StartException;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.entry.TestBatches;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormationTest {
  @TempDir private Path root;
  private Hosts hosts;

  @BeforeEach
  void prepare() throws IOException {
    hosts = new Hosts(root.resolve("ours"), 3);
  }

  @AfterEach
  void stop() throws IOException {
    hosts.close();
  }

  private Throwable awaitFault(int id) {
    await().until(() -> hosts.faults.containsKey(id));
    return hosts.faults.remove(id);
  }

  @ParameterizedTest
  @ValueSource(strings = {"123", "321", "231"})
  void theFirstFormationWaitsForEveryFounderInAnyOrder(String order) {
    LogHost first = hosts.start(order.charAt(0) - '0');
    LogHost second = hosts.start(order.charAt(1) - '0');
    assertHeld(first.cluster());
    LogHost third = hosts.start(order.charAt(2) - '0');

    assertThat(first.cluster().join())
        .isEqualTo(second.cluster().join())
        .isEqualTo(third.cluster().join());
    assertThat(first.cluster().join().founders())
        .containsExactlyInAnyOrder(first.self(), second.self(), third.self());
  }

  @Test
  void twoEmptiedDirectoriesDoNotFoundASecondCluster() throws IOException {
    hosts.withLog();
    for (int id : List.of(1, 2)) {
      hosts.stop(id);
      Files.move(hosts.directory(id), root.resolve("lost-" + id));
    }
    hosts.start(1);
    hosts.start(2);

    for (int id : List.of(1, 2)) {
      assertThat(hosts.host(id).cluster().join()).isEqualTo(hosts.host(3).cluster().join());
    }
  }

  @Test
  void aDirectoryThatHasBeenReplacedCannotComeBack() throws IOException {
    hosts.withLog().stop(2);
    Files.move(hosts.directory(2), root.resolve("old"));
    hosts.startAll();
    hosts.stop(2);
    Files.move(hosts.directory(2), root.resolve("new"));
    Files.move(root.resolve("old"), hosts.directory(2));
    // What the others have seen outlasts their restarts.
    hosts.stop(1);
    hosts.stop(3);
    hosts.start(1);

    hosts.start(2);

    assertThat(awaitFault(2))
        .isInstanceOf(StartException.class)
        .hasMessageContaining("on a newer data directory");
    assertThat(hosts.host(1).reachableNodes()).containsExactly(1);
  }

  @Test
  void aDirectoryOfAnotherClusterStopsItsNodeAndNoOther() throws IOException {
    try (Hosts theirs = new Hosts(root.resolve("theirs"), 3)) {
      theirs.startAll();
    }
    hosts.withLog().stop(2);
    Files.move(hosts.directory(2), root.resolve("aside"));
    Files.move(root.resolve("theirs/node-2"), hosts.directory(2));
    hosts.start(2);

    assertThat(awaitFault(2))
        .isInstanceOf(StartException.class)
        .hasMessageContaining("another cluster");
    assertThat(hosts.leader().append(TestBatches.of(1), Hosts.ALL).join()).isZero();
  }

  @Test
  void aDirectoryThatIsLockedOrAnotherNodesOrForeignIsRefused() throws IOException {
    hosts.start(1);
    assertThatThrownBy(() -> hosts.start(1))
        .hasMessageContaining("is locked by another running node");

    hosts.stop(1);
    Files.move(hosts.directory(1), hosts.directory(2));
    assertThatThrownBy(() -> hosts.start(2))
        .hasMessageContaining("belongs to node 1, not to node 2");

    Files.writeString(Files.createDirectories(hosts.directory(3)).resolve("meta.properties"), "");
    assertThatThrownBy(() -> hosts.start(3)).hasMessageContaining("it holds meta.properties");
    assertThat(Disk.local().list(hosts.directory(3))).hasSize(1);
  }

  @Test
  void aFileInPlaceOfTheDirectoryIsNamed() throws IOException {
    Files.createDirectories(hosts.directory(1).getParent());
    Files.createFile(hosts.directory(1));

    assertThatThrownBy(() -> hosts.start(1))
        .hasMessageEndingWith("node-1 is a file, not a directory.");
  }

  @Test
  void aPortInUseIsNamedAndTheDirectoryIsReleased() throws IOException {
    InetSocketAddress address = hosts.config(1).bindAddress();
    try (ServerSocket taken = new ServerSocket(address.getPort(), 1, address.getAddress())) {
      assertThatThrownBy(() -> hosts.start(1))
          .isInstanceOf(StartException.class)
          .hasMessageContaining(taken.getLocalPort() + " cannot be opened");
    }
    assertThat(hosts.start(1).self().nodeId()).isEqualTo(1);
  }

  @Test
  void garbageOnThePeerPortClosesOnlyThatConnection() throws IOException {
    hosts.withLog();
    InetSocketAddress address = hosts.config(1).bindAddress();
    for (String garbage : List.of("GET / HTTP/1.1\r\n\r\n", "\0\0\0\2\1\3", "\0\0\0\1\7", "")) {
      try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
        socket.setSoTimeout((int) TIMEOUT.toMillis());
        socket.getOutputStream().write(garbage.getBytes(StandardCharsets.US_ASCII));
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
      }
    }
    assertThat(hosts.log(1).append(TestBatches.of(1), Hosts.ALL).join()).isZero();
  }

  @Test
  void callsReachOtherNodesAndThisOne() {
    hosts.startAll();
    LogHost caller = hosts.host(2);
    assertThat(caller.call(3, new byte[] {9}, TIMEOUT).join()).containsExactly(2, 3, 9);
    assertThat(caller.call(2, new byte[] {8}, TIMEOUT).join()).containsExactly(2, 2, 8);
    assertThat(caller.call(1, new byte[0], TIMEOUT))
        .failsWithin(TIMEOUT)
        .withThrowableThat()
        .withMessageContaining("nothing was asked");
    assertThat(caller.call(1, new byte[2], TIMEOUT))
        .failsWithin(TIMEOUT)
        .withThrowableThat()
        .withMessageContaining("more than a frame takes");
    hosts.stop(1);
    assertRefused(caller.call(1, new byte[] {7}, TIMEOUT), Reason.UNREACHABLE);
  }
}
