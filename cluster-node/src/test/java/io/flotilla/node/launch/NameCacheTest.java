package io.flotilla.node.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cache is set once for a JVM, so the lookups happen in a new one, with its own hosts file. */
class NameCacheTest {
  private static final String HOSTS_FILE = "jdk.net.hosts.file";

  /** Well below the 10 seconds for which the JVM would remember a failure. */
  private static final Duration PATIENCE = Duration.ofSeconds(6);

  @Test
  void aNameIsFoundSoonAfterItAppearsAndAgainAfterItMoves(@TempDir Path folder) throws Exception {
    Process lookups =
        new ProcessBuilder(
                Launcher.java().toString(),
                "-D" + HOSTS_FILE + "=" + Files.createFile(folder.resolve("hosts")),
                "-cp",
                System.getProperty("java.class.path"),
                NameCacheTest.class.getName())
            .start();

    assertThat(lookups.inputReader().lines())
        .containsExactly("peer/<unresolved>:1", "peer/127.0.0.2:1", "peer/127.0.0.3:1");
  }

  public static void main(String[] args) throws IOException {
    NameCache.shorten();
    System.out.println(lookUp());
    for (String address : List.of("127.0.0.2", "127.0.0.3")) {
      Files.writeString(Path.of(System.getProperty(HOSTS_FILE)), address + " peer\n");
      Wait.until(() -> lookUp().contains(address), PATIENCE);
      System.out.println(lookUp());
    }
  }

  private static String lookUp() {
    return new InetSocketAddress("peer", 1).toString();
  }
}
