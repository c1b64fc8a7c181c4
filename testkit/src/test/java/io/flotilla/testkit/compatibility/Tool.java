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
    List<String> words = new ArrayList<>(command);
    words.addAll(List.of(arguments.split(" ")));
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    Process process =
        new ProcessBuilder(words)
            .redirectInput(Files.writeString(scratch.resolve("in"), input).toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      assertThat(process.waitFor(60, TimeUnit.SECONDS)).as("%s ends", arguments).isTrue();
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
    }
  }
}
