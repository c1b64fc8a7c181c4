package io.flotilla.cli.topic;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.client.Admin;
import io.flotilla.client.FlotillaClient;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flotilla topic alter}. */
@Command(
    name = "alter",
    description = "Change a topic's settings, or add partitions.",
    footer = {
      "  flotilla topic alter orders --set retention.ms=86400000",
      "  flotilla topic alter orders --unset retention.ms --partitions 12"
    })
final class TopicAlter extends ClusterAction {
  @Parameters(paramLabel = "TOPIC", description = "The topic.")
  private String name = "";

  @Option(
      names = {"-p", "--partitions"},
      paramLabel = "N",
      description = "Grow to this many partitions. Keys then map to other partitions.")
  private @Nullable Integer partitions;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting, by Kafka's name. May be repeated.")
  private Map<String, String> set = new LinkedHashMap<>();

  @Option(
      names = "--unset",
      paramLabel = "KEY",
      description = "Take a setting back to its default. May be repeated.")
  private Set<String> unset = new HashSet<>();

  @Override
  protected void check() {
    WrongUsage.unlessPositive("--partitions", partitions);
    if (partitions == null && set.isEmpty() && unset.isEmpty()) {
      throw new WrongUsage("Say what to change, with --set, --unset or --partitions");
    }
  }

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    Admin admin = client.admin();
    int present = admin.topic(name).partitions().size();
    if (partitions != null && partitions < present) {
      throw new Failure(
          "%s has %d partitions and cannot shrink: copy its records to a new topic instead."
              .formatted(name, present));
    }
    // The settings go first: they can be changed back, and partitions cannot.
    if (!set.isEmpty() || !unset.isEmpty()) {
      admin.alterSettings(name, set, unset);
    }
    if (partitions != null && partitions > present) {
      admin.addPartitions(name, partitions);
    }
    output.print(terminal, TopicDescribe.report(admin, name, false, terminal));
  }
}
