package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("compatibility")
class DemoTest {
  @Test
  void acksAllKeepsEveryRecordAcrossTheKillAndNothingIsLeftBehind(@TempDir Path directory)
      throws IOException {
    Path scratch = Files.createDirectory(directory.resolve("scratch"));
    try (Checkout checkout = new Checkout(directory)) {
      checkout.environment.put("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + scratch);
      Run demo = checkout.start("demo -o json").exitsWith(0);

      List<Object> levels = JSON.std.listFrom(demo.out());
      assertThat(demo.err()).contains("with SIGKILL");
      assertThat(levels).extracting("acks").containsExactly("0", "1", "all");
      assertThat(levels)
          .last()
          .extracting("sent", "kept", "lost", "duplicated")
          .containsExactly(20_000, 20_000, 0, 0);
      assertThat(scratch).isEmptyDirectory();
      assertThat(ProcessHandle.allProcesses())
          .noneMatch(it -> it.info().commandLine().orElse("").contains(scratch.toString()));
    }
  }
}
