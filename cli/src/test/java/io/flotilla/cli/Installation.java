package io.flotilla.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The tarball, by default under a path with a space. Its user cannot write to it, works in another
 * folder, and reaches it through a symlink.
 */
final class Installation extends Home {
  /** Root may write anywhere, so where the build runs as root, the commands run as nobody. */
  private static final List<String> UNPRIVILEGED =
      System.getProperty("user.name").equals("root")
          ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
          : List.of();

  final Path unpacked;

  Installation(Path parent) throws IOException {
    this(parent, "my flotilla");
  }

  Installation(Path parent, String folder) throws IOException {
    super(parent.resolve("work"));
    unpacked = Files.createDirectory(parent.resolve(folder));
    environment.put("UNPACKED", "../" + folder);
    environment.put("TARBALL", System.getProperty("tarball"));
    environment.put("XDG_CACHE_HOME", root.resolve("cache").toString());
    shell(
            """
            tar -xzf "$TARBALL" -C "$UNPACKED" --strip-components=1
            chmod -R a-w "$UNPACKED"
            chmod 755 ..
            chmod 777 .
            ln -s "$UNPACKED/bin/flotilla" flotilla
            """)
        .exitsWith(0);
  }

  Run flotilla(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(UNPRIVILEGED);
    command.add("./flotilla");
    command.addAll(List.of(arguments));
    return start(new ProcessBuilder(command));
  }

  Path sample() {
    return unpacked.resolve("config/flotilla.properties");
  }

  Run startSample(int port) throws IOException {
    return flotilla("node", "start", "--config", sample().toString(), "--set", "port=" + port)
        .awaitErr("serves Kafka clients");
  }
}
