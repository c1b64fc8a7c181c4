package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** One run of the command. */
record Run(Process process, Path outFile, Path errFile) {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  String out() throws IOException {
    return Files.readString(outFile);
  }

  String err() throws IOException {
    return Files.readString(errFile);
  }

  Run exitsWith(int status) throws IOException {
    return exitsWith(status, PATIENCE);
  }

  Run exitsWith(int status, Duration patience) throws IOException {
    await().atMost(patience).until(() -> !process.isAlive());
    assertThat(process.exitValue()).as(err()).isEqualTo(status);
    return this;
  }

  /** Checks that it ends on one sentence with these words, and shows no stack trace. */
  void failsSaying(String... words) throws IOException {
    String err = exitsWith(1).err();
    assertThat(err).doesNotContain("\tat ", "Exception");
    assertThat(err.lines().toList()).last().asString().startsWith("flotilla: ").contains(words);
  }

  Run awaitErr(String words) throws IOException {
    await().atMost(PATIENCE).until(() -> !process.isAlive() || err().contains(words));
    assertThat(err()).contains(words);
    return this;
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  void terminate() throws IOException {
    process.destroy();
    exitsWith(0);
  }
}
