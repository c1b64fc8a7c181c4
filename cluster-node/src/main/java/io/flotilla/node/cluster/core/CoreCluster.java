package io.flotilla.node.cluster.core;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.Leadership;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.ClusterException;
import io.flotilla.node.cluster.decision.Command;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.SettingsChange;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.metadata.TopicNames;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.node.settings.SettingsException;
import io.flotilla.node.settings.TopicSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Answers the fronts from the local image and the log host. It keeps no state of its own. */
final class CoreCluster implements Cluster {
  private final Registration self;
  private final LogHost host;
  private final LocalImage image;
  private final Changes changes;

  CoreCluster(Registration self, LogHost host, LocalImage image, Changes changes) {
    this.self = self;
    this.host = host;
    this.image = image;
    this.changes = changes;
  }

  @Override
  public int nodeId() {
    return self.nodeId();
  }

  @Override
  public String clusterId() {
    ClusterIdentity identity = host.cluster().getNow(null);
    UUID id = requireNonNull(identity, "the cluster has not formed").clusterId();
    return new Uuid(id.getMostSignificantBits(), id.getLeastSignificantBits()).toString();
  }

  @Override
  public int controllerId() {
    int leader = host.leadership(MetadataImage.LOG_ID).leader();
    return image().node(leader) != null ? leader : nodeId();
  }

  @Override
  public MetadataImage image() {
    return image.get();
  }

  @Override
  public List<Registration> liveNodes() {
    Set<Integer> reachable = host.reachableNodes();
    // Without a majority, the image may still hold the addresses that this node used to have.
    Stream<Registration> others =
        image().nodes().stream()
            .filter(node -> node.nodeId() != nodeId() && reachable.contains(node.nodeId()));
    return Stream.concat(Stream.of(self), others)
        .sorted(comparingInt(Registration::nodeId))
        .toList();
  }

  @Override
  public Leadership leadership(Partition partition) {
    return host.leadership(partition.logId());
  }

  @Override
  public @Nullable ReplicatedLog localLog(Partition partition) {
    return host.log(partition.logId());
  }

  @Override
  public TopicSettings settings(Topic topic) {
    return image.settings(topic);
  }

  @Override
  public CompletableFuture<List<DirectoryStatus>> directories(Executor waiter) {
    return CompletableFuture.supplyAsync(host::directories, waiter);
  }

  @Override
  public CompletableFuture<TopicSummary> createTopic(
      NewTopic topic, boolean validateOnly, Duration timeout) {
    if (TopicNames.isInternal(topic.name()) && image().topic(topic.name()) == null) {
      return CompletableFuture.failedFuture(
          new ClusterException(
              ClusterException.Reason.INVALID_TOPIC_NAME,
              "Topic '" + topic.name() + "' is internal, and is created at its first use."));
    }
    return withValidSettings(() -> creationOf(topic), validateOnly, timeout);
  }

  @Override
  public CompletableFuture<TopicSummary> createInternalTopic(NewTopic topic, Duration timeout) {
    return withValidSettings(() -> creationOf(topic), false, timeout);
  }

  @Override
  public CompletableFuture<TopicSummary> deleteTopic(
      String name, boolean validateOnly, Duration timeout) {
    return changes.toTopic(new Command.DeleteTopicByName(name), validateOnly, timeout);
  }

  @Override
  public CompletableFuture<TopicSummary> deleteTopic(
      UUID id, boolean validateOnly, Duration timeout) {
    return changes.toTopic(new Command.DeleteTopicById(id), validateOnly, timeout);
  }

  @Override
  public CompletableFuture<TopicSummary> addPartitions(
      String name,
      int totalCount,
      List<List<Integer>> assignments,
      boolean validateOnly,
      Duration timeout) {
    List<List<Integer>> copy = assignments.stream().map(List::copyOf).toList();
    return changes.toTopic(
        new Command.AddPartitions(name, totalCount, copy), validateOnly, timeout);
  }

  @Override
  public CompletableFuture<TopicSummary> alterSettings(
      String name, SettingsChange change, boolean validateOnly, Duration timeout) {
    return withValidSettings(() -> alterationOf(name, change), validateOnly, timeout);
  }

  @Override
  public CompletableFuture<Long> nextProducerId() {
    return changes.nextProducerId();
  }

  private CompletableFuture<TopicSummary> withValidSettings(
      Supplier<Command> command, boolean validateOnly, Duration timeout) {
    try {
      return changes.toTopic(command.get(), validateOnly, timeout);
    } catch (SettingsException e) {
      return CompletableFuture.failedFuture(
          new ClusterException(
              ClusterException.Reason.INVALID_SETTING, requireNonNull(e.getMessage())));
    }
  }

  private static Command creationOf(NewTopic topic) {
    // Kafka's generator avoids the reserved ids, and those that a tool would take for an option.
    Uuid id = Uuid.randomUuid();
    return new Command.CreateTopic(
        new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits()),
        new NewTopic(
            topic.name(),
            topic.partitionCount(),
            topic.replicationFactor(),
            topic.assignments(),
            TopicSettings.validate(topic.settings())));
  }

  private static Command alterationOf(String name, SettingsChange change) {
    change.removed().forEach(TopicSettings::named);
    return new Command.AlterSettings(
        name,
        new SettingsChange(
            TopicSettings.validate(change.set()), change.removed(), change.removeOthers()));
  }
}
