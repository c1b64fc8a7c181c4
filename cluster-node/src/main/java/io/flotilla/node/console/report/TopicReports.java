package io.flotilla.node.console.report;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.ClusterHealth;
import io.flotilla.node.cluster.ClusterHealth.Trouble;
import io.flotilla.node.console.report.Holdings.Contents;
import io.flotilla.node.http.HttpRefusal;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.settings.SettingValue;
import io.flotilla.node.settings.TopicSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Topics, with their partitions and settings. */
public final class TopicReports {
  private final Cluster cluster;
  private final Holdings holdings;

  /** In the order of their names. */
  public record Listing(List<Summary> topics) {}

  /** All that is known of one topic. */
  public record Description(
      Summary summary,
      int minInSync,
      List<Integer> downNodes,
      List<PartitionRow> partitions,
      List<SettingRow> settings) {}

  /**
   * A topic in one line. Its totals are null unless every partition's leader answered.
   *
   * @param trouble the worst of any partition
   */
  record Summary(
      String name,
      boolean internal,
      boolean compacted,
      int partitions,
      int replicas,
      @Nullable Trouble trouble,
      @Nullable Long records,
      @Nullable Long bytes) {}

  record PartitionRow(Place place, @Nullable Trouble trouble, @Nullable Contents contents) {}

  record SettingRow(
      String name, @Nullable String value, SettingValue.Source source, String documentation) {}

  public TopicReports(Cluster cluster, Holdings holdings) {
    this.cluster = cluster;
    this.holdings = holdings;
  }

  public CompletableFuture<Listing> list() {
    return holdings
        .contents()
        .thenApply(
            contents ->
                new Listing(
                    cluster.image().topics().stream()
                        .map(topic -> summaryOf(topic, rowsOf(topic, contents)))
                        .toList()));
  }

  public CompletableFuture<Description> describe(String name) {
    Topic topic = named(cluster, name);
    TopicSettings settings = cluster.settings(topic);
    return holdings
        .contents()
        .thenApply(contents -> rowsOf(topic, contents))
        .thenApply(
            rows ->
                new Description(
                    summaryOf(topic, rows),
                    settings.minInSync(),
                    ClusterHealth.downNodes(cluster),
                    rows,
                    settings.describe().stream().map(TopicReports::rowOf).toList()));
  }

  static Topic named(Cluster cluster, String name) {
    Topic topic = cluster.image().topic(name);
    if (topic == null) {
      throw new HttpRefusal(404, "Topic '" + name + "' does not exist.");
    }
    return topic;
  }

  private List<PartitionRow> rowsOf(Topic topic, Map<LogId, Contents> contents) {
    int minInSync = cluster.settings(topic).minInSync();
    List<PartitionRow> rows = new ArrayList<>();
    for (Partition partition : topic.partitions()) {
      Leadership leadership = cluster.leadership(partition);
      rows.add(
          new PartitionRow(
              Place.of(partition, leadership),
              Trouble.of(partition, leadership, minInSync).orElse(null),
              contents.get(partition.logId())));
    }
    return rows;
  }

  private static SettingRow rowOf(SettingValue value) {
    return new SettingRow(
        value.name(), value.value(), value.source(), value.setting().documentation());
  }

  private Summary summaryOf(Topic topic, List<PartitionRow> rows) {
    return new Summary(
        topic.name(),
        topic.isInternal(),
        cluster.settings(topic).compacts(),
        rows.size(),
        topic.replicationFactor(),
        rows.stream()
            .flatMap(row -> Stream.ofNullable(row.trouble()))
            .min(Comparator.naturalOrder())
            .orElse(null),
        total(rows, it -> it.endOffset() - it.startOffset()),
        total(rows, Contents::bytes));
  }

  private static @Nullable Long total(List<PartitionRow> rows, ToLongFunction<Contents> figure) {
    List<Contents> known = rows.stream().flatMap(row -> Stream.ofNullable(row.contents())).toList();
    return known.size() < rows.size() ? null : known.stream().mapToLong(figure).sum();
  }
}
