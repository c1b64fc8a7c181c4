package io.flotilla.cli.group;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Cell;
import io.flotilla.cli.console.Report;
import io.flotilla.cli.console.StopSignal;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.client.Admin;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.GroupInfo;
import io.flotilla.client.GroupInfo.Member;
import io.flotilla.client.PartitionLag;
import io.flotilla.client.PartitionLag.Lag;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flotilla group describe}. */
@Command(
    name = "describe",
    description = {
      "Show how far a group is behind in each partition, and who reads it.",
      "LAG-TIME is the age of the oldest unread record, and RETENTION is the unread share of all that the partition still holds."
    },
    footer = {"  flotilla group describe billing", "  flotilla group describe billing --watch"})
final class GroupDescribe extends ClusterAction {
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  @Parameters(paramLabel = "GROUP", description = "The group.")
  private String group = "";

  @Option(
      names = {"-w", "--watch"},
      description = "Show it again and again, until Ctrl-C.")
  private boolean watch;

  @Option(
      names = "--interval",
      paramLabel = "DURATION",
      description = "The pause of --watch (default: 2s).")
  private Duration interval = Duration.ofSeconds(2);

  @Override
  protected void check() {
    WrongUsage.unlessPositive("--interval", interval.toMillis());
  }

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    show(client.admin(), terminal, "");
    if (watch) {
      watch(client.admin(), terminal);
    }
  }

  /** Goes on through an outage, which is when a group is most worth watching. */
  private void watch(Admin admin, Terminal terminal) {
    String between = terminal.isInteractive(Terminal.OUT) ? CLEAR_SCREEN : "\n";
    StopSignal stop = terminal.stop().heed();
    while (!stop.await(interval)) {
      try {
        show(admin, terminal, output.isJson() ? "" : between);
      } catch (FlotillaException e) {
        if (!e.isRetriable()) {
          throw e;
        }
        terminal.note(e.getMessage());
      }
    }
  }

  private void show(Admin admin, Terminal terminal, String before) {
    GroupInfo.Details details = admin.group(group);
    List<PartitionLag> rows = admin.lag(group);
    terminal.print(before);
    output.print(
        terminal,
        new Report()
            .fact("state", details.group().state())
            .fact("coordinator", details.coordinator())
            .fact("total_lag", total(rows))
            .table("partitions", partitions(rows))
            .table(
                "members",
                Table.of(details.members())
                    .column("member", Member::id)
                    .column("client", Member::clientId)
                    .column("host", Member::host)));
    for (PartitionLag row : rows) {
      row.lag().flatMap(Lag::warning).ifPresent(it -> terminal.note(row.partition() + ": " + it));
    }
  }

  /** Unknown if the lag behind any committed offset is, so that an outage never reads as zero. */
  private static OptionalLong total(List<PartitionLag> rows) {
    return rows.stream().anyMatch(row -> row.committedOffset().isPresent() && row.lag().isEmpty())
        ? OptionalLong.empty()
        : OptionalLong.of(
            rows.stream().flatMap(row -> row.lag().stream()).mapToLong(Lag::records).sum());
  }

  private Table<PartitionLag> partitions(List<PartitionLag> rows) {
    return Table.of(rows)
        .column("group", row -> group)
        .column("topic", row -> row.partition().topic())
        .column("partition", row -> row.partition().partition())
        .column("offset", PartitionLag::committedOffset)
        .column("log_end", PartitionLag::endOffset)
        .column("lag", row -> row.lag().map(Lag::records))
        .column("LAG-TIME", "lag_time_ms", row -> row.lag().flatMap(Lag::age).map(Cell::age))
        .column(
            "RETENTION", "retention_share", row -> row.lag().map(lag -> Cell.share(lag.share())))
        .column("owner", row -> row.owner().map(owner -> owner.clientId() + "@" + owner.host()))
        .detail("member", row -> row.owner().map(Member::id))
        .detail("deleted_unread", row -> row.lag().map(Lag::deletedUnread))
        .detail("warning", row -> row.lag().flatMap(Lag::warning));
  }
}
