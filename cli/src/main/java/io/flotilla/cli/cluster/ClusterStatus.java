package io.flotilla.cli.cluster;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Report;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.client.ClusterInfo;
import io.flotilla.client.ClusterInfo.NodeInfo;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.TopicInfo;
import io.flotilla.client.TopicInfo.PartitionInfo;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import picocli.CommandLine.Command;

/** {@code flotilla cluster status}. */
@Command(
    name = "status",
    description = {
      "Show the nodes, and name whatever is missing.",
      "It exits with 1 unless every node is up, and every partition has a leader and all its replicas in sync."
    },
    footer = {
      "  flotilla cluster status",
      "  flotilla cluster status --bootstrap node-1:9192,node-2:9192 -o json"
    })
final class ClusterStatus extends ClusterAction {
  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    ClusterInfo cluster = client.admin().cluster();
    List<TopicInfo> topics = client.admin().topics();
    List<PartitionInfo> partitions =
        topics.stream().flatMap(topic -> topic.partitions().stream()).toList();
    List<String> problems = cluster.problems();
    output.print(
        terminal,
        new Report()
            .fact("cluster", cluster.id())
            .fact("status", problems.isEmpty() ? "healthy" : "unhealthy")
            .fact("answered_by", cluster.answeredBy())
            .table("nodes", nodes(cluster, partitions))
            .table("problems", Table.of(problems).column("problem", problem -> problem)));
    if (!problems.isEmpty()) {
      throw new Failure("The cluster is unhealthy. " + problems.get(0));
    }
  }

  private static Table<NodeInfo> nodes(ClusterInfo cluster, List<PartitionInfo> partitions) {
    return Table.of(cluster.nodes())
        .column("node", NodeInfo::id)
        .column("address", node -> Optional.of(node.address()).filter(it -> !it.isEmpty()))
        .column("status", node -> node.live() ? "up" : "down")
        .column(
            "leaders",
            node -> count(partitions, it -> it.leader().equals(OptionalInt.of(node.id()))))
        .column("replicas", node -> count(partitions, it -> it.replicas().contains(node.id())))
        .column("in_sync", node -> count(partitions, it -> it.inSync().contains(node.id())));
  }

  private static long count(List<PartitionInfo> partitions, Predicate<PartitionInfo> test) {
    return partitions.stream().filter(test).count();
  }
}
