package io.flotilla.cli.local;

import io.flotilla.cli.console.Action;
import io.flotilla.cli.console.Terminal;
import io.flotilla.node.Node;
import io.flotilla.node.launch.NodeRunner;
import io.flotilla.node.settings.SettingsSources;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code flotilla node start}. */
@Command(
    name = "start",
    description = {
      "Run one node in the foreground. On SIGTERM or Ctrl-C it hands over its leadership and exits.",
      "--set beats the FLOTILLA_* environment variables, which beat the file."
    },
    footer = {
      "  flotilla node start --config server.properties",
      "  flotilla node start --config server.properties --set node.id=2",
      "  FLOTILLA_LOG_DIRS=/var/lib/flotilla flotilla node start"
    })
final class NodeStart implements Action {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A .properties file, such as Kafka's server.properties.")
  private @Nullable Path config;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting. May be repeated.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  @Override
  public void run(Terminal terminal) {
    Map<String, String> file = config == null ? Map.of() : SettingsSources.read(config);
    NodeRunner.run(
        SettingsSources.combine(file, terminal.environment(), overrides), Node::start, () -> {});
  }
}
