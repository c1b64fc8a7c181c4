package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptTest {
  @TempDir private Path directory;
  private Checkout checkout;

  @BeforeEach
  void checkOut() throws IOException {
    checkout = new Checkout(directory);
  }

  @AfterEach
  void cleanUp() {
    checkout.close();
  }

  @Test
  void buildsOnlyWhenASourceIsAddedOrRemoved() throws IOException {
    assertThat(checkout.start("--version").exitsWith(0).out()).matches("flotilla \\d\\S+\n");
    assertThat(checkout.start("--version").exitsWith(0).err()).isEmpty();
    assertThat(checkout.builds()).isEqualTo(1);

    Path source = Files.writeString(checkout.root.resolve("raft-log/src/main/New.java"), "");
    checkout.start("--version").exitsWith(0);
    Files.delete(source);
    checkout.start("--version").exitsWith(0);
    assertThat(checkout.builds()).isEqualTo(3);
  }

  @Test
  void worksThroughARelativeSymlink() throws IOException {
    Path link =
        Files.createSymbolicLink(directory.resolve("link"), Path.of("my checkout/bin/flotilla"));

    assertThat(checkout.start(link, "--help").exitsWith(0).out()).contains("Examples:");
  }

  @Test
  void showsWhyTheBuildFailed() throws IOException {
    checkout.mavenRuns("echo 'Broken.java: missing semicolon'; exit 1");
    Run run = checkout.start("--version");

    run.failsSaying("The build failed");
    assertThat(run.err()).contains("missing semicolon");
  }

  @Test
  void saysSoIfJavaHomeHasNoJava() throws IOException {
    checkout.environment.put("JAVA_HOME", directory.toString());

    checkout.start("--version").failsSaying(directory + "/bin/java", "JDK 17");
  }
}
