package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.Fleet.eventually;
import static io.flotilla.testkit.kafka.TestTopic.ACKS_ALL;
import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.log.ReplicatedLog;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.lag.Lags;
import io.flotilla.node.lag.PartitionLag;
import io.flotilla.node.metadata.TopicNames;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The coordinator over its internal topic: durability, compaction, faults, and lag. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CoordinatorTest {
  /** A test that halts the coordinator goes last, since its leadership takes seconds to return. */
  private static final int LAST = Integer.MAX_VALUE;

  private static final Map<String, String> SETTINGS =
      Map.of(
          "offsets.topic.num.partitions",
          "1",
          "offsets.topic.segment.bytes",
          "1024",
          "log.cleaner.backoff.ms",
          "50");

  @TempDir static Path directory;
  @RegisterExtension static final Fleet FLEET = new Fleet(() -> directory, 3, SETTINGS);

  private final TestGroup group = new TestGroup(FLEET, FLEET.newName());
  private final RawClient client = group.connect();
  private final int coordinator = group.coordinator(1);
  private final List<Integer> others =
      FLEET.cluster().nodeIds().stream().filter(id -> id != coordinator).toList();
  private final TestTopic topic = FLEET.topic(FLEET.newName(), 3, Map.of());
  private final Admin admin = Admin.create(FLEET.clientSettings(Map.of()));

  @AfterEach
  void closeAdmin() {
    admin.close();
  }

  @Test
  void aCommitIsNeitherAnsweredNorShownUntilAMajorityHasSyncedIt() {
    others.forEach(id -> FLEET.disk(id).stallSyncs());

    client.send(group.commitRequest(topic, 0, 7)).assertNoReplyFor(Duration.ofMillis(200));
    RawClient reader =
        FLEET
            .connect(coordinator)
            .send(new OffsetFetchRequestData().setGroupId(group.id()).setTopics(null), 7);
    reader.assertNoReplyFor(Duration.ofMillis(200));
    FLEET.disk(others.get(0)).resumeSyncs();

    assertThat(TestGroup.errorIn(client.receive(OffsetCommitResponseData.class)))
        .isEqualTo(Errors.NONE);
    assertThat(reader.receive(OffsetFetchResponseData.class).topics()).hasSize(1);
    assertThat(group.commit(FLEET.connect(others.get(0)), topic, 0, 8))
        .isEqualTo(Errors.NOT_COORDINATOR);
  }

  @Test
  @Order(LAST - 1)
  void aCoordinatorThatCannotWriteSaysSoAndThenCarriesOn() throws Exception {
    setOnOffsetsTopic("min.insync.replicas", "3");
    FLEET.cluster().halt(others.get(0));

    assertThat(group.commit(client, topic, 0, 1)).isEqualTo(Errors.COORDINATOR_NOT_AVAILABLE);
    setOnOffsetsTopic("min.insync.replicas", "2");

    eventually().until(() -> group.commit(client, topic, 0, 2) == Errors.NONE);
    assertThat(group.offsets(client)).containsExactly(2L);
  }

  @Test
  @Order(LAST)
  void aNewCoordinatorLoadsTheLastOffsetsFromTheCompactedTopicAndNoDeletedGroup() {
    TestGroup deleted = new TestGroup(FLEET, FLEET.newName());
    deleted.commit(client, topic, 0, 1);
    group.commit(client, topic, 1, 5);
    assertThat(deleted.delete(client, 2)).isEqualTo(Errors.NONE);
    long firstOffset = offsetsLog(others.get(0)).committedOffset();
    LongStream.rangeClosed(1, 100).forEach(offset -> group.commit(client, topic, 0, offset));
    for (int id : others) {
      eventually().until(() -> nextKeptAfter(id, firstOffset + 20) > firstOffset + 50);
    }

    FLEET.cluster().halt(coordinator);

    RawClient successor =
        FLEET.connect(eventually().until(() -> group.coordinator(others.get(0)), others::contains));
    assertThat(group.offsets(successor)).containsExactly(100L, 5L);
    assertThat(deleted.offsets(successor)).isEmpty();
  }

  @Test
  void offsetsGoWithTheirTopic() throws Exception {
    group.commit(client, topic, 0, 1);
    assertThat(group.offsets(client)).containsExactly(1L);

    admin.deleteTopics(List.of(topic.name())).all().get();
    FLEET.topic(topic.name(), 1, Map.of());

    assertThat(group.offsets(client)).isEmpty();
  }

  @Test
  void clientsMayOnlyReadTheOffsetsTopic() throws Exception {
    String name = TopicNames.OFFSETS;
    TestTopic offsets = new TestTopic(name, Uuid.ZERO_UUID);
    assertThat(offsets.describe(client).isInternal()).isTrue();
    assertThat(admin.listTopics().names().get()).doesNotContain(name);

    ProduceResponseData produced =
        client.call(
            offsets.produceRequest(ACKS_ALL, batchOf("x"), 0), 12, ProduceResponseData.class);

    assertError(TestTopic.onlyResult(produced).errorCode(), Errors.INVALID_TOPIC_EXCEPTION);
    assertThatThrownBy(() -> admin.deleteTopics(List.of(name)).all().get())
        .hasMessageContaining("cannot be deleted");
    assertThatThrownBy(
            () -> admin.createPartitions(Map.of(name, NewPartitions.increaseTo(9))).all().get())
        .hasMessageContaining("is internal");
    assertThatThrownBy(() -> setOnOffsetsTopic("cleanup.policy", "delete"))
        .hasMessageContaining("keeps its cleanup.policy");
  }

  @Test
  void anyNodeGivesTheLagAndCountsNoDeletedRecord() throws Exception {
    long now = System.currentTimeMillis();
    SimpleRecord[] hourly =
        IntStream.range(0, 10)
            .mapToObj(i -> new SimpleRecord(now - Duration.ofHours(10 - i).toMillis(), new byte[1]))
            .toArray(SimpleRecord[]::new);
    FLEET
        .connect(1)
        .call(
            topic.produceRequest(
                ACKS_ALL, MemoryRecords.withRecords(Compression.gzip().build(), hourly), 0, 1),
            ProduceResponseData.class);
    group.commit(client, topic, 0, 7);
    group.commit(client, topic, 1, 2);
    group.commit(client, topic, 2, 0);
    admin
        .deleteRecords(Map.of(new TopicPartition(topic.name(), 1), RecordsToDelete.beforeOffset(6)))
        .all()
        .get();

    for (int id : FLEET.cluster().nodeIds()) {
      List<PartitionLag> rows = FLEET.cluster().node(id).lags().ofGroup(group.id()).get();

      assertThat(rows)
          .map(PartitionLag::lag)
          .map(
              it ->
                  List.<Object>of(
                      it.records(),
                      it.age().orElseThrow().toHours(),
                      (long) (it.share() * Duration.ofDays(7).toHours()),
                      it.deletedUnread()))
          .containsExactly(
              List.of(3L, 3L, 3L, 0L), List.of(4L, 4L, 4L, 4L), List.of(0L, 0L, 0L, 0L));
    }
    Lags lags = FLEET.cluster().node(1).lags();
    assertThat(FLEET.cluster().node(coordinator).lags().ofGroupsHere().get())
        .filteredOn(it -> it.topic().equals(topic.name()))
        .hasSize(3);
    assertThat(FLEET.cluster().node(others.get(0)).lags().ofGroupsHere().get()).isEmpty();
    assertThat(lags.ofGroup("unknown").get()).isEmpty();
  }

  private void setOnOffsetsTopic(String key, String value) throws Exception {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, TopicNames.OFFSETS);
    AlterConfigOp set = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
    admin.incrementalAlterConfigs(Map.of(resource, List.of(set))).all().get();
  }

  private static ReplicatedLog offsetsLog(int nodeId) {
    Cluster cluster = FLEET.cluster().node(nodeId).cluster();
    return cluster.localLog(cluster.image().topic(TopicNames.OFFSETS).partition(0));
  }

  /** The end of the first batch that a replica has at or after an offset. */
  private static long nextKeptAfter(int nodeId, long offset) {
    return offsetsLog(nodeId)
        .readAtTimestamp(0, offset)
        .thenApply(
            slice -> {
              try (slice) {
                return slice.nextOffset();
              }
            })
        .exceptionally(whileCompacting -> offset)
        .join();
  }
}
