package io.flotilla.node.launch;

import io.flotilla.log.StartException;
import io.flotilla.node.Node;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.settings.SettingsException;
import io.flotilla.node.settings.SettingsSources;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;

/** The main of a process that a {@link Launcher} starts. Its one argument is the node's folder. */
public final class NodeMain {
  private NodeMain() {}

  public static void main(String[] args) {
    run(new NodeProcess(Path.of(args[0])), Node::start);
  }

  /** Gives this process over to the node. Another main may start it on its own disk and clock. */
  public static void run(NodeProcess self, Function<Settings, Node> starter) {
    NameCache.shorten();
    try {
      PidFile.Claim claim = self.pidFile().claim();
      Settings settings =
          SettingsSources.combine(
              SettingsSources.read(self.settingsFile()), System.getenv(), Map.of());
      NodeRunner.run(settings, starter, claim::markServing);
    } catch (SettingsException | StartException | LaunchException e) {
      System.err.println(NodeRunner.ERROR_PREFIX + e.getMessage());
      System.exit(1);
    } catch (RuntimeException e) {
      // Threads that the node had started would keep a broken process alive.
      e.printStackTrace(System.err);
      System.err.println(NodeRunner.ERROR_PREFIX + e);
      Runtime.getRuntime().halt(1);
    }
  }
}
