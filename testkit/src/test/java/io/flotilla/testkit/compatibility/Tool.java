package io.flotilla.testkit.compatibility;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Another project's client, run as its users run it. A tool that is missing fails the test. */
record Tool(List<String> command, Path scratch) {
  record Result(int status, String out, String err) {}

  static Tool kcat(String bootstrap, Path scratch) {
    return new Tool(List.of("kcat", "-b", bootstrap), scratch);
  }

  /** A program in src/test/clients, which uses another language's client library. */
  static Tool script(String interpreter, String file, String bootstrap, Path scratch) {
    return new Tool(List.of(interpreter, "src/test/clients/" + file, bootstrap), scratch);
  }

  /** One of Kafka's own tools, on a class path that has nothing of Flotilla's. */
  static Tool kafka(String mainClass, String bootstrap, Path scratch) throws IOException {
    String file = System.getProperty("kafka.tools.classpath.file");
    String classPath = Files.readString(Path.of(requireNonNull(file, "run with -Pcompatibility")));
    return new Tool(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            classPath,
            "org.apache.kafka.tools." + mainClass,
            "--bootstrap-server",
            bootstrap),
        scratch);
  }

  /** Runs it with arguments that are separated by spaces, and returns its standard output. */
  String run(String arguments) throws Exception {
    return feed("", arguments);
  }

  String feed(String input, String arguments) throws Exception {
    Result result = attempt(input, arguments);
    assertThat(result.status()).as("%s: %s", arguments, result).isZero();
    return result.out();
  }

  Result attempt(String input, String arguments) throws Exception {
    try (Running running = start(input, arguments)) {
      return running.awaitEnd();
    }
  }

  Running start(String input, String arguments) throws IOException {
    List<String> words = new ArrayList<>(command);
    words.addAll(List.of(arguments.split(" ")));
    Path files = Files.createTempDirectory(scratch, "run");
    Path out = files.resolve("out");
    Path err = files.resolve("err");
    Process process =
        new ProcessBuilder(words)
            .redirectInput(Files.writeString(files.resolve("in"), input).toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    return new Running(arguments, process, out, err);
  }

  /** A tool's process, which is killed when this is closed. */
  record Running(String arguments, Process process, Path out, Path err) implements AutoCloseable {
    /** What it has printed so far. It fails if the tool has failed. */
    List<String> lines() throws IOException {
      assertThat(process.isAlive() || process.exitValue() == 0).as(Files.readString(err)).isTrue();
      return Files.readAllLines(out);
    }

    /** Sends SIGTERM, and waits for a clean end. */
    void stop() throws Exception {
      process.destroy();
      Result result = awaitEnd();
      assertThat(result.status()).as("%s: %s", arguments, result).isZero();
    }

    private Result awaitEnd() throws Exception {
      assertThat(process.waitFor(60, TimeUnit.SECONDS)).as("%s ends", arguments).isTrue();
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    @Override
    public void close() {
      process.destroyForcibly();
    }
  }
}
