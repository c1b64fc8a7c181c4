package io.flotilla.cli.topic;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Report;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.client.Admin;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.Place;
import io.flotilla.client.SettingInfo;
import io.flotilla.client.TopicInfo;
import io.flotilla.client.TopicInfo.PartitionInfo;
import io.flotilla.client.TopicPartition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flotilla topic describe}. */
@Command(
    name = "describe",
    description = "Show each partition's leader, replicas, ISR and offsets, and the settings.",
    footer = {
      "  flotilla topic describe orders",
      "  flotilla topic describe orders --all-settings"
    })
final class TopicDescribe extends ClusterAction {
  @Parameters(paramLabel = "TOPIC", description = "The topic.")
  private String name = "";

  @Option(
      names = "--all-settings",
      description = "Also show the settings that are at their defaults.")
  private boolean allSettings;

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    output.print(terminal, report(client.admin(), name, allSettings, terminal));
  }

  static Report report(Admin admin, String name, boolean allSettings, Terminal terminal) {
    TopicInfo topic = admin.topic(name);
    Map<TopicPartition, Long> starts = new HashMap<>();
    Map<TopicPartition, Long> ends = new HashMap<>();
    // An outage is when this command is needed most, so it does not wait for leaders or fail.
    if (topic.partitions().stream().allMatch(partition -> partition.leader().isPresent())) {
      try {
        starts.putAll(admin.offsets(name, Place.beginning()));
        ends.putAll(admin.offsets(name, Place.end()));
      } catch (FlotillaException e) {
        terminal.note("The offsets are unknown: " + e.getMessage());
      }
    } else {
      terminal.note("The offsets are left out while a partition has no leader.");
    }
    List<SettingInfo> settings =
        admin.topicSettings(name).stream()
            .filter(setting -> allSettings || setting.source() != SettingInfo.Source.DEFAULT)
            .toList();
    return new Report()
        .fact("topic", topic.name())
        .fact("id", topic.id())
        .fact("min_isr", topic.minInSync())
        .table(
            "partitions",
            Table.of(topic.partitions())
                .column("partition", partition -> partition.id().partition())
                .column("leader", PartitionInfo::leader)
                .column("epoch", PartitionInfo::leaderEpoch)
                .column("replicas", PartitionInfo::replicas)
                .column("isr", PartitionInfo::inSync)
                .column("log_start", partition -> Optional.ofNullable(starts.get(partition.id())))
                .column("log_end", partition -> Optional.ofNullable(ends.get(partition.id()))))
        .table(
            "settings",
            Table.of(settings)
                .column("setting", SettingInfo::name)
                .column("value", SettingInfo::value)
                .column("source", SettingInfo::source));
  }
}
