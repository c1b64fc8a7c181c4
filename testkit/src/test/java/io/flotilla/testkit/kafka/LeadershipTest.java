package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.TestTopic.ONE_MIB;
import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static io.flotilla.testkit.kafka.TestTopic.onlyResult;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.requests.ListOffsetsRequest.LATEST_TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What clients are told as leaders change. Connections have loops of their own here. */
class LeadershipTest {
  @TempDir static Path directory;

  @RegisterExtension
  static final Fleet FLEET = new Fleet(() -> directory, 3, Map.of("num.network.threads", "2"));

  private final TestTopic topic = FLEET.topic();

  @Test
  void followerRefusesAndPointsAtTheLeader() {
    RawClient follower = FLEET.connect(2);
    int epoch = topic.describe(follower).partitions().get(0).leaderEpoch();

    ProduceResponseData produced =
        follower.call(topic.produceRequest(1, batchOf("a"), 0), ProduceResponseData.class);
    FetchResponseData fetched =
        follower.call(topic.fetchRequest(0, ONE_MIB, 0), FetchResponseData.class);

    assertThat(onlyResult(produced))
        .extracting(
            it -> Errors.forCode(it.errorCode()),
            it -> it.baseOffset(),
            it -> it.currentLeader().leaderId(),
            it -> it.currentLeader().leaderEpoch())
        .containsExactly(Errors.NOT_LEADER_OR_FOLLOWER, -1L, 1, epoch);
    assertThat(onlyResult(fetched))
        .extracting(
            it -> Errors.forCode(it.errorCode()),
            it -> it.highWatermark(),
            it -> it.currentLeader().leaderId(),
            it -> it.currentLeader().leaderEpoch())
        .containsExactly(Errors.NOT_LEADER_OR_FOLLOWER, -1L, 1, epoch);
    assertThat(FLEET.cluster().address(1))
        .endsWith(":" + produced.nodeEndpoints().find(1).port())
        .endsWith(":" + fetched.nodeEndpoints().find(1).port());
    assertError(
        topic.offsetAt(follower, LATEST_TIMESTAMP).errorCode(), Errors.NOT_LEADER_OR_FOLLOWER);
    assertThat(topic.endOfEpoch(follower, epoch).endOffset()).isEqualTo(-1);
  }

  @Test
  void newLeaderContinuesTheOffsetsAndKnowsWhereTheOldEpochEnded() {
    RawClient old = FLEET.connect(1);
    MemoryRecords retried =
        MemoryRecords.withIdempotentRecords(
            Compression.NONE, 77, (short) 0, 0, new SimpleRecord("c".getBytes(UTF_8)));
    topic.append(old, batchOf("a", "b"));
    topic.append(old, retried);
    int oldEpoch = topic.describe(old).partitions().get(0).leaderEpoch();

    FLEET.cluster().halt(1);
    MetadataResponseData.MetadataResponsePartition now =
        FLEET.awaitPartitions(2, topic, it -> it.leaderId() > 1);
    RawClient leader = FLEET.connect(now.leaderId());

    assertThat(topic.offsetAt(leader, LATEST_TIMESTAMP).offset()).isEqualTo(3);
    assertThat(topic.append(leader, retried)).isEqualTo(2);
    assertThat(topic.append(leader, batchOf("d"))).as("an election takes no offset").isEqualTo(3);
    assertThat(now.leaderEpoch()).isGreaterThan(oldEpoch);
    assertThat(epochOfBatchAt(leader, 0)).isEqualTo(oldEpoch);
    assertThat(epochOfBatchAt(leader, 3)).isEqualTo(now.leaderEpoch());
    assertThat(topic.endOfEpoch(leader, oldEpoch).endOffset()).isEqualTo(3);
    assertThat(topic.endOfEpoch(leader, now.leaderEpoch()).endOffset()).isEqualTo(4);
    assertError(fetchKnowing(leader, oldEpoch), Errors.FENCED_LEADER_EPOCH);
    assertError(fetchKnowing(leader, now.leaderEpoch()), Errors.NONE);
    assertError(fetchKnowing(leader, now.leaderEpoch() + 1), Errors.UNKNOWN_LEADER_EPOCH);
    assertThat(leader.call(new MetadataRequestData(), MetadataResponseData.class).brokers())
        .extracting(it -> it.nodeId())
        .containsExactlyInAnyOrder(2, 3);
  }

  @Test
  void loneSurvivorWakesItsFetchesRefusesWritesAndStillAnswersMetadata() {
    RawClient consumer =
        FLEET.connect(1).send(topic.fetchRequest(0, ONE_MIB, 0).setMaxWaitMs(100_000));
    consumer.assertNoReplyFor(Duration.ofMillis(200));

    FLEET.cluster().halt(2);
    FLEET.cluster().halt(3);

    assertError(
        onlyResult(consumer.receive(FetchResponseData.class)).errorCode(),
        Errors.NOT_LEADER_OR_FOLLOWER);
    FLEET.awaitPartitions(1, topic, it -> it.leaderId() == -1 && it.offlineReplicas().size() == 2);
    RawClient client = FLEET.connect(1);
    assertError(topic.produce(client, 1, batchOf("a")).errorCode(), Errors.NOT_LEADER_OR_FOLLOWER);
    assertThat(topic.offsetAt(client, LATEST_TIMESTAMP).offset()).isEqualTo(-1);
    MetadataResponseData metadata =
        client.call(topic.metadataRequest(), MetadataResponseData.class);
    assertThat(metadata.brokers()).as("the others may be alive").hasSize(3);
    assertError(
        metadata.topics().find(topic.name()).partitions().get(0).errorCode(),
        Errors.LEADER_NOT_AVAILABLE);
    client.assertClosedByNode();
  }

  private int epochOfBatchAt(RawClient client, long offset) {
    return ((MemoryRecords) topic.fetch(client, offset).records())
        .firstBatch()
        .partitionLeaderEpoch();
  }

  private short fetchKnowing(RawClient client, int epoch) {
    FetchRequestData request = topic.fetchRequest(0, ONE_MIB, 0);
    request.topics().get(0).partitions().get(0).setCurrentLeaderEpoch(epoch);
    return onlyResult(client.call(request, FetchResponseData.class)).errorCode();
  }
}
