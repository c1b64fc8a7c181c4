package io.flotilla.cli.topic;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.Words;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.TopicInfo;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code flotilla topic list}. */
@Command(
    name = "list",
    description = "List the topics.",
    footer = {"  flotilla topic list", "  flotilla topic list --internal -o json"})
final class TopicList extends ClusterAction {
  @Option(names = "--internal", description = "Also list the cluster's own topics.")
  private boolean internal;

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    List<TopicInfo> topics =
        client.admin().topics().stream().filter(topic -> internal || !topic.internal()).toList();
    output.print(terminal, table(topics));
    if (topics.isEmpty()) {
      terminal.note("There are no topics. To make one: " + Words.command("topic create NAME"));
    }
  }

  static Table<TopicInfo> table(List<TopicInfo> topics) {
    return Table.of(topics)
        .column("topic", TopicInfo::name)
        .column("partitions", topic -> topic.partitions().size())
        .column("replicas", topic -> topic.partitions().get(0).replicas().size());
  }
}
