package io.flotilla.cli;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/**
 * A copy of the real {@code bin/flotilla}, under a path with a space. Its Maven is a stand-in that
 * delivers the classes under test, because a build cannot run inside the build.
 */
final class Checkout extends Home {
  private static final String LAUNCHER = "cli/src/dist/bin/flotilla";
  private static final String JVM_OPTIONS =
      "cluster-node/src/main/resources/io/flotilla/node/launch/jvm.options";

  Checkout(Path parent) throws IOException {
    super(parent.resolve("my checkout"));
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
  }

  void mavenRuns(String script) throws IOException {
    Path mvn = Files.writeString(root.resolve("mvn"), "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(mvn, PosixFilePermissions.fromString("rwx------"));
  }

  int builds() throws IOException {
    return Files.readAllLines(root.resolve("builds")).size();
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
