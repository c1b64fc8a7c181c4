package io.flotilla.testkit.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.disk.FaultyDisk;
import io.flotilla.testkit.EmbeddedCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.protocol.Errors;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A cluster that the tests of one class share. After each test it is whole and healthy again. */
final class Fleet implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final int nodes;
  private final Map<String, String> settings;
  private final Supplier<Path> directory;
  private final Map<Integer, FaultyDisk> disks = new HashMap<>();
  private final List<RawClient> clients = new ArrayList<>();
  private EmbeddedCluster cluster;
  private int names;

  Fleet(Supplier<Path> directory, int nodes, Map<String, String> settings) {
    this.directory = directory;
    this.nodes = nodes;
    this.settings = settings;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    IntStream.rangeClosed(1, nodes).forEach(id -> disks.put(id, new FaultyDisk()));
    cluster = EmbeddedCluster.start(directory.get(), nodes, settings, disks::get);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    clients.forEach(RawClient::close);
    clients.clear();
    disks.values().forEach(FaultyDisk::resumeSyncs);
    disks.values().forEach(FaultyDisk::makeRoom);
    cluster.startStopped();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    cluster.close();
  }

  EmbeddedCluster cluster() {
    return cluster;
  }

  FaultyDisk disk(int nodeId) {
    return disks.get(nodeId);
  }

  /** The settings that every stock client needs, and the given ones. */
  Map<String, Object> clientSettings(Map<String, ?> more) {
    Map<String, Object> all = new HashMap<>(more);
    all.put("bootstrap.servers", cluster.bootstrap());
    return all;
  }

  /** A connection that is closed after the test. */
  RawClient connect(int nodeId) {
    RawClient client = new RawClient(cluster.address(nodeId));
    clients.add(client);
    return client;
  }

  String newName() {
    return "topic-" + ++names;
  }

  /** A topic of one partition, on every node and led by node 1. */
  TestTopic topic() {
    return topic(newName(), 1, Map.of());
  }

  /** A topic whose partitions are on every node, in sync, and led by node 1. */
  TestTopic topic(String name, int partitions, Map<String, String> topicSettings) {
    CreatableTopic wanted =
        new CreatableTopic().setName(name).setNumPartitions(-1).setReplicationFactor((short) -1);
    for (int index = 0; index < partitions; index++) {
      wanted
          .assignments()
          .add(
              new CreatableReplicaAssignment()
                  .setPartitionIndex(index)
                  .setBrokerIds(cluster.nodeIds()));
    }
    topicSettings.forEach(
        (key, value) ->
            wanted.configs().add(new CreatableTopicConfig().setName(key).setValue(value)));
    CreateTopicsRequestData request = new CreateTopicsRequestData();
    request.topics().add(wanted);
    try (RawClient client = new RawClient(cluster.address(1))) {
      CreatableTopicResult created =
          client.call(request, CreateTopicsResponseData.class).topics().find(name);
      assertThat(created.errorCode()).as(created.errorMessage()).isZero();
      TestTopic topic = new TestTopic(name, created.topicId());
      cluster
          .nodeIds()
          .forEach(
              id ->
                  awaitPartitions(
                      id, topic, it -> it.leaderId() == 1 && it.isrNodes().size() == nodes));
      return topic;
    }
  }

  /** Waits until a node says that every partition is as wanted, and returns the first. */
  MetadataResponsePartition awaitPartitions(
      int nodeId, TestTopic topic, Predicate<MetadataResponsePartition> wanted) {
    return eventually()
        .until(
            () -> {
              try (RawClient client = new RawClient(cluster.address(nodeId))) {
                MetadataResponseData.MetadataResponseTopic described = topic.describe(client);
                return described.topicId().equals(topic.id())
                    ? described.partitions()
                    : List.<MetadataResponsePartition>of();
              }
            },
            partitions -> !partitions.isEmpty() && partitions.stream().allMatch(wanted))
        .get(0);
  }

  static ConditionFactory eventually() {
    return await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
  }

  static void assertError(short code, Errors expected) {
    assertThat(Errors.forCode(code)).isEqualTo(expected);
  }
}
