package io.flotilla.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A folder that commands are run in. Closing it kills those that still run. */
class Home implements AutoCloseable {
  final Path root;
  final Map<String, String> environment = new HashMap<>();
  private final List<Run> runs = new ArrayList<>();

  Home(Path root) throws IOException {
    this.root = Files.createDirectories(root);
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("FLOTILLA_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
  }

  /** Starts {@code bin/flotilla} in the root, with arguments that are separated by spaces. */
  Run start(String arguments) throws IOException {
    return start(root.resolve("bin/flotilla"), arguments);
  }

  Run start(Path script, String arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(script.toString());
    builder.command().addAll(List.of(arguments.split(" ")));
    return start(builder);
  }

  /** Starts a script in the root, which ends at the first command that fails, in a pipe too. */
  Run shell(String script) throws IOException {
    return start(new ProcessBuilder("bash", "-e", "-o", "pipefail", "-c", script));
  }

  Run start(ProcessBuilder builder) throws IOException {
    builder.directory(root.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("FLOTILLA_"));
    builder.environment().putAll(environment);
    Path out = root.resolve("out-" + runs.size());
    Path err = root.resolve("err-" + runs.size());
    Run run =
        new Run(builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
    runs.add(run);
    return run;
  }

  @Override
  public void close() {
    runs.forEach(Run::kill);
  }
}
