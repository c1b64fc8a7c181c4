package io.flotilla.chaos.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flotilla.node.launch.Launcher;
import io.flotilla.node.launch.NodeProcess;
import io.flotilla.node.settings.SettingsSources;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The JVM of a node under test, which is tuned to start quickly since that is most of what it does.
 * The first run of a build saves the classes that a node has loaded in an archive beside the build,
 * for all later starts to map (class-data sharing). Without the archive, a node is only slower.
 */
public final class NodeJvm {
  private static final Logger LOG = LoggerFactory.getLogger(NodeJvm.class);
  private static final String ARCHIVE_PREFIX = "chaos-node-";
  private static final List<String> QUICK_START =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+NeverActAsServerClassMachine",
          "-XX:CompileThresholdScaling=5",
          "-XX:-UsePerfData",
          "-Xms64m",
          "-Xmx256m");

  private final List<File> classPath =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
          .map(entry -> new File(entry).getAbsoluteFile())
          .toList();

  /** An archive holds only classes from jars, and those must lead the class path. */
  private final List<File> jars = classPath.stream().filter(File::isFile).toList();

  private final Path archive = buildFolder().resolve(ARCHIVE_PREFIX + fingerprint() + ".jsa");

  private static Path classList(NodeProcess node) {
    return node.folder().resolve("classes.txt");
  }

  Launcher launcher(
      Class<?> main, NodeProcess node, List<Path> directories, List<String> moreOptions) {
    List<String> options = new ArrayList<>(QUICK_START);
    options.add(
        hasArchive()
            ? "-XX:SharedArchiveFile=" + archive
            : "-XX:DumpLoadedClassList=" + classList(node));
    options.addAll(moreOptions);
    options.add("-cp");
    options.add(join(Stream.concat(jars.stream(), classPath.stream().filter(File::isDirectory))));
    Map<String, String> environment =
        new HashMap<>(SettingsSources.without(System.getenv(), key -> true));
    environment.put(
        "FLOTILLA_LOG_DIRS", directories.stream().map(Path::toString).collect(joining(",")));
    // Detached, so that Ctrl-C reaches only the run, which then stops the nodes in order.
    return new Launcher(environment, true, main, options);
  }

  public boolean hasArchive() {
    return Files.exists(archive);
  }

  /** Makes the archive from the classes that a node loaded in a run without one. */
  public void archiveClassesOf(NodeProcess node) {
    Path draft = archive.resolveSibling("draft-" + ProcessHandle.current().pid() + ".jsa");
    try {
      // The node was killed, so the last line of its list may be cut short.
      Path list = classList(node);
      String loaded = Files.readString(list);
      Files.writeString(list, loaded.substring(0, loaded.lastIndexOf('\n') + 1));
      int status = dump(list, draft);
      if (status != 0) {
        throw new IOException("java -Xshare:dump exited with status " + status);
      }
      try (var stale = Files.newDirectoryStream(buildFolder(), ARCHIVE_PREFIX + "*.jsa")) {
        stale.forEach(Folders::delete);
      }
      Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      LOG.warn("Nodes will start slowly, since their classes cannot be archived: {}", e.toString());
    }
  }

  private int dump(Path list, Path draft) throws IOException {
    return new ProcessBuilder(
            Launcher.java().toString(),
            "-Xshare:dump",
            "--enable-native-access=ALL-UNNAMED", // As in every node, or newer JDKs complain.
            "-Xmx256m",
            "-XX:SharedClassListFile=" + list,
            "-XX:SharedArchiveFile=" + draft,
            "-cp",
            join(jars.stream()))
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start()
        .onExit()
        .join()
        .exitValue();
  }

  /** An archive is good only for the JVM and the very jars that it was made from. */
  private String fingerprint() {
    List<String> stamps = jars.stream().map(jar -> jar + "@" + jar.lastModified()).toList();
    return Integer.toHexString(Objects.hash(Runtime.version().toString(), stamps));
  }

  private static Path buildFolder() {
    try {
      var code = NodeJvm.class.getProtectionDomain().getCodeSource().getLocation();
      return requireNonNull(Path.of(code.toURI()).getParent());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String join(Stream<File> entries) {
    return entries.map(File::getPath).collect(joining(File.pathSeparator));
  }
}
