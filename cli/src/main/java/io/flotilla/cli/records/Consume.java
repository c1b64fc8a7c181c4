package io.flotilla.cli.records;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.connect.Partitions;
import io.flotilla.cli.console.StopSignal;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.client.Admin;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.Place;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flotilla consume}. */
@Command(
    name = "consume",
    description = {
      "Print a topic's records, one to a line, and by default wait for new ones until Ctrl-C.",
      "With -o json each line holds all of a record, so that produce can copy it exactly."
    },
    footer = {
      "  flotilla consume greetings --from-beginning",
      "  flotilla consume orders --group billing --max-records 10",
      "  flotilla consume orders --from-time 15m --to-end -o json"
    })
public final class Consume extends ClusterAction {
  @Parameters(paramLabel = "TOPIC", description = "The topic.")
  private String topic = "";

  @ArgGroup private Start start = new Start();

  @Option(
      names = {"-e", "--to-end"},
      description = "Stop at the end that the topic has now. By default, start at its beginning.")
  private boolean toEnd;

  @Option(
      names = {"-n", "--max-records"},
      paramLabel = "N",
      description = "Stop after this many.")
  private long maxRecords = Long.MAX_VALUE;

  @Option(
      names = {"-g", "--group"},
      paramLabel = "GROUP",
      description =
          "Share the topic with this group, and commit what is printed. The group's offsets beat the --from options.")
  private @Nullable String group;

  @Option(
      names = {"-p", "--partition"},
      paramLabel = "N",
      description = "Only this partition.")
  private @Nullable Integer partition;

  @Option(
      names = {"-K", Separator.OPTION},
      paramLabel = "TEXT",
      description = "Print the key and this text before each value. \\t is a tab.")
  private @Nullable String separatorText;

  private @Nullable Separator separator;

  static final class Start {
    @Option(names = "--from-beginning", description = "Start at the oldest record.")
    private boolean beginning;

    @Option(
        names = "--from-offset",
        paramLabel = "N",
        description = "Start at this offset, or the nearest that a partition has.")
    private @Nullable Long offset;

    @Option(
        names = "--from-time",
        paramLabel = "TIME",
        description =
            "Start at the first record since a time like 2026-05-17T09:30Z, or 15m ago as 15m.")
    private @Nullable Instant time;

    Place place(boolean toEnd) {
      if (offset != null) {
        return Place.offset(offset);
      }
      return time != null ? Place.time(time) : beginning || toEnd ? Place.beginning() : Place.end();
    }
  }

  @Override
  protected void check() {
    if (group != null && group.isBlank()) {
      throw new WrongUsage("--group needs a name");
    }
    if (group != null && (partition != null || start.offset != null)) {
      throw new WrongUsage(
          "--group goes with neither --partition nor --from-offset: `group reset` moves a group");
    }
    separator = separatorText == null ? null : new Separator(separatorText);
  }

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    Admin admin = client.admin();
    Place place = start.place(toEnd);
    // This also fails at once for a topic that is not there.
    Map<TopicPartition, Long> starts = Partitions.offsets(admin, topic, partition, place);
    Map<TopicPartition, Long> ends = toEnd ? admin.offsets(topic, Place.end()) : Map.of();
    if (place.equals(Place.end()) && group == null && terminal.isInteractive(Terminal.OUT)) {
      terminal.note("Waiting for new records. --from-beginning shows the older ones too.");
    }
    ConsumerOptions options =
        group == null ? ConsumerOptions.alone() : ConsumerOptions.inGroup(group);
    try (Consumer consumer = client.consumer(options.withStart(place))) {
      StopSignal stop = terminal.stop().heed();
      if (group == null) {
        consumer.assign(starts.keySet());
        starts.forEach((id, offset) -> consumer.seek(id, Place.offset(offset)));
      } else {
        consumer.subscribe(topic);
      }
      new Reading(consumer, new Reading.Bounds(maxRecords, ends, timeout()))
          .run(
              records -> terminal.write(out -> write(records, out)),
              () -> stop.isRaised() || (toEnd && othersHaveRead(admin, consumer, starts, ends)));
      // Closing commits too, but would not turn a failure into the exit status.
      if (group != null && !consumer.assignment().isEmpty()) {
        consumer.commit();
      }
    }
  }

  /** A member that is given no partition reaches no end of its own, so it goes by the group's. */
  private boolean othersHaveRead(
      Admin admin,
      Consumer consumer,
      Map<TopicPartition, Long> starts,
      Map<TopicPartition, Long> ends) {
    if (group == null || !consumer.assignment().isEmpty()) {
      return false;
    }
    Map<TopicPartition, Long> reached = new HashMap<>(starts);
    reached.putAll(admin.committedOffsets(group));
    // Nobody has to read, and so nobody may ever commit, what has been deleted.
    admin.offsets(topic, Place.beginning()).forEach((id, at) -> reached.merge(id, at, Math::max));
    return ends.entrySet().stream()
        .allMatch(end -> reached.getOrDefault(end.getKey(), 0L) >= end.getValue());
  }

  private void write(List<StoredRecord> records, OutputStream out) throws IOException {
    if (output.isJson()) {
      JsonLineWriter.write(records, out);
      return;
    }
    for (StoredRecord record : records) {
      if (separator != null) {
        separator.writeKey(record, out);
      }
      byte[] value = record.value();
      if (value != null) {
        out.write(value);
      }
      out.write('\n');
    }
  }
}
