package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;

/** Judges one run of {@code demo -o json}, which it gives a temporary directory of its own. */
final class Demonstration {
  /** The demo may have to build Flotilla first. */
  private static final Duration PATIENCE = Duration.ofMinutes(6);

  private final Path scratch;

  Demonstration(Home home) throws IOException {
    scratch = Files.createDirectory(home.root.resolve("scratch"));
    Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwxrwxrwx"));
    home.environment.put("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=\"" + scratch + "\"");
  }

  void keptEveryRecordAtAcksAll(Run demo) throws IOException {
    List<Object> levels = JSON.std.listFrom(demo.exitsWith(0, PATIENCE).out());

    assertThat(demo.err()).contains("with SIGKILL").doesNotContainIgnoringCase("warning");
    assertThat(levels).extracting("acks").containsExactly("0", "1", "all");
    assertThat(levels)
        .last()
        .extracting("sent", "kept", "lost", "duplicated")
        .containsExactly(20_000, 20_000, 0, 0);
    assertThat(ProcessHandle.allProcesses())
        .noneMatch(it -> it.info().commandLine().orElse("").contains(scratch.toString()));
  }

  void leftNoFile() {
    assertThat(scratch).isEmptyDirectory();
  }
}
