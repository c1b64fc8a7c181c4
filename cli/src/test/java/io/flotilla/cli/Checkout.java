package io.flotilla.cli;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/**
 * A copy of the real {@code bin/flotilla}, under a path with a space. Its Maven is a stand-in that
 * delivers the classes under test, because a build cannot run inside the build.
 */
final class Checkout implements AutoCloseable {
  private static final String LAUNCHER = "cli/src/dist/bin/flotilla";
  private static final String JVM_OPTIONS =
      "cluster-node/src/main/resources/io/flotilla/node/launch/jvm.options";

  final Path root;
  final Map<String, String> environment = new HashMap<>();
  private final List<Run> runs = new ArrayList<>();

  Checkout(Path parent) throws IOException {
    root = parent.resolve("my checkout");
    for (String module : List.of("raft-log", "api", "client", "cluster-node", "load", "cli")) {
      Files.createDirectories(root.resolve(module + "/src/main"));
      copy(module + "/pom.xml");
    }
    for (String file : List.of("pom.xml", "bin/flotilla", "bin/build.sh", LAUNCHER, JVM_OPTIONS)) {
      copy(file);
    }
    writeJarOfClassPath(root.resolve("classes.jar"));
    mavenRuns("echo >>builds; mkdir cli/target/dist.new; cp classes.jar cli/target/dist.new");
    environment.put(
        "PATH",
        String.join(File.pathSeparator, root.toString(), root + "/bin", System.getenv("PATH")));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("FLOTILLA_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
  }

  void mavenRuns(String script) throws IOException {
    Path mvn = Files.writeString(root.resolve("mvn"), "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(mvn, PosixFilePermissions.fromString("rwx------"));
  }

  int builds() throws IOException {
    return Files.readAllLines(root.resolve("builds")).size();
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

  private Run start(ProcessBuilder builder) throws IOException {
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

  private void copy(String file) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.copy(Path.of("..", file), root.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
  }

  private static void writeJarOfClassPath(Path jar) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(joining(" ")));
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
  }
}
