package io.flotilla.cli.group;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.connect.Partitions;
import io.flotilla.cli.console.Confirmation;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.client.Admin;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.Place;
import io.flotilla.client.TopicPartition;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flotilla group reset}. */
@Command(
    name = "reset",
    description =
        "Move the offsets of a group that has no members, to read records again or skip them.",
    footer = {
      "  flotilla group reset billing --to-beginning",
      "  flotilla group reset billing --topic orders --to-time 2h --dry-run",
      "  flotilla group reset billing --topic orders --partition 0 --to-offset 42 -y"
    })
final class GroupReset extends ClusterAction {
  @Parameters(paramLabel = "GROUP", description = "The group. With --topic, it may be a new one.")
  private String group = "";

  @ArgGroup(multiplicity = "1")
  private Destination destination = new Destination();

  @Option(
      names = {"-t", "--topic"},
      paramLabel = "TOPIC",
      description = "May be repeated (default: each topic that the group has an offset in).")
  private Set<String> topics = new TreeSet<>();

  @Option(
      names = {"-p", "--partition"},
      paramLabel = "N",
      description = "Only this partition.")
  private @Nullable Integer partition;

  @Option(names = "--dry-run", description = "Show the new offsets, and change nothing.")
  private boolean dryRun;

  @Mixin private Confirmation confirmation = new Confirmation();

  static final class Destination {
    @Option(names = "--to-beginning", description = "To the oldest record.")
    private boolean beginning;

    @Option(names = "--to-end", description = "Past the newest record.")
    private boolean end;

    @Option(
        names = "--to-offset",
        paramLabel = "N",
        description = "To this offset, or the nearest that a partition has.")
    private @Nullable Long offset;

    @Option(
        names = "--to-time",
        paramLabel = "TIME",
        description = "To the first record since a time like 2026-05-17T09:30Z, or 15m ago as 15m.")
    private @Nullable Instant time;

    Place place() {
      if (offset != null) {
        return Place.offset(offset);
      }
      return time != null ? Place.time(time) : beginning && !end ? Place.beginning() : Place.end();
    }
  }

  @Override
  protected void check() {
    if (group.isBlank()) {
      throw new WrongUsage("A group needs a name");
    }
  }

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    Admin admin = client.admin();
    Map<TopicPartition, Long> before = admin.committedOffsets(group);
    SortedMap<TopicPartition, Long> after = new TreeMap<>();
    for (String topic : chosenTopics(before)) {
      after.putAll(Partitions.offsets(admin, topic, partition, destination.place()));
    }
    Table<Map.Entry<TopicPartition, Long>> plan =
        Table.of(after.entrySet())
            .column("group", row -> group)
            .column("topic", row -> row.getKey().topic())
            .column("partition", row -> row.getKey().partition())
            .column("old_offset", row -> Optional.ofNullable(before.get(row.getKey())))
            .column("new_offset", Map.Entry::getValue);
    if (dryRun) {
      terminal.note("This is a dry run, so nothing is changed.");
    } else {
      confirmation.require(terminal, plan, "Move these offsets?");
      admin.resetOffsets(group, after);
    }
    output.print(terminal, plan);
  }

  private Collection<String> chosenTopics(Map<TopicPartition, Long> committed) {
    if (!topics.isEmpty()) {
      return topics;
    }
    if (committed.isEmpty()) {
      throw new Failure("The group " + group + " has no offsets: check its name, or add --topic.");
    }
    return committed.keySet().stream().map(TopicPartition::topic).distinct().toList();
  }
}
