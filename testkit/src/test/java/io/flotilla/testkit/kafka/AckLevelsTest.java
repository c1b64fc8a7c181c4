package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.Fleet.eventually;
import static io.flotilla.testkit.kafka.TestTopic.ACKS_ALL;
import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static io.flotilla.testkit.kafka.TestTopic.onlyResult;
import static io.flotilla.testkit.kafka.TestTopic.valuesIn;
import static org.apache.kafka.common.requests.ListOffsetsRequest.LATEST_TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The ack levels differ as promised when disks stall or fill. */
class AckLevelsTest {
  @TempDir static Path directory;

  @RegisterExtension
  static final Fleet FLEET = new Fleet(() -> directory, 3, Map.of("election.timeout.ms", "10000"));

  private static final Duration A_WHILE = Duration.ofMillis(500);
  private static final Map<String, String> EVERY_REPLICA = Map.of("min.insync.replicas", "3");

  private final RawClient client = FLEET.connect(1);

  @Test
  void withBothFollowersStalledOnlyAcksOneIsAnsweredAndConsumersSeeNothing() {
    TestTopic topic = FLEET.topic();
    topic.append(client, batchOf("committed"));
    FLEET.disk(2).stallSyncs();
    FLEET.disk(3).stallSyncs();

    client.send(topic.produceRequest(0, batchOf("zero"), 0));
    assertThat(topic.produce(client, 1, batchOf("one")).baseOffset()).isEqualTo(2);
    RawClient patient = FLEET.connect(1).send(topic.produceRequest(ACKS_ALL, batchOf("all"), 0));

    patient.assertNoReplyFor(A_WHILE);
    assertThat(valuesIn(topic.fetch(client, 0))).containsExactly("committed");
    assertThat(topic.fetch(client, 0).highWatermark()).isEqualTo(1);

    FLEET.disk(2).resumeSyncs();

    assertThat(onlyResult(patient.receive(ProduceResponseData.class)).baseOffset()).isEqualTo(3);
    assertThat(valuesIn(topic.fetch(client, 1))).startsWith("zero");
    assertThat(topic.offsetAt(client, LATEST_TIMESTAMP).offset()).isEqualTo(4);
  }

  @Test
  void oneStalledFollowerHoldsTheReplyOnlyWhereEveryReplicaIsRequired() {
    TestTopic majority = FLEET.topic();
    TestTopic strict = FLEET.topic(FLEET.newName(), 1, EVERY_REPLICA);
    FLEET.disk(3).stallSyncs();

    RawClient patient = FLEET.connect(1).send(strict.produceRequest(ACKS_ALL, batchOf("a"), 0));
    assertThat(majority.append(client, batchOf("a"))).isZero();
    patient.assertNoReplyFor(A_WHILE);

    FLEET.disk(3).resumeSyncs();

    assertError(onlyResult(patient.receive(ProduceResponseData.class)).errorCode(), Errors.NONE);
  }

  @Test
  void acksAllTimesOutAsTheRequestAsks() {
    TestTopic topic = FLEET.topic(FLEET.newName(), 1, EVERY_REPLICA);
    FLEET.disk(3).stallSyncs();
    ProduceRequestData request = topic.produceRequest(ACKS_ALL, batchOf("a"), 0).setTimeoutMs(200);

    PartitionProduceResponse result = onlyResult(client.call(request, ProduceResponseData.class));

    assertError(result.errorCode(), Errors.REQUEST_TIMED_OUT);
    assertThat(result.baseOffset()).isEqualTo(-1);
  }

  @Test
  void withTooFewInSyncAcksAllIsRefusedBeforeAnythingIsAppended() {
    TestTopic topic = FLEET.topic(FLEET.newName(), 1, EVERY_REPLICA);
    FLEET.cluster().halt(3);
    FLEET.awaitPartitions(
        1,
        topic,
        it -> it.isrNodes().equals(List.of(1, 2)) && it.offlineReplicas().equals(List.of(3)));

    assertError(
        topic.produce(client, ACKS_ALL, batchOf("refused")).errorCode(),
        Errors.NOT_ENOUGH_REPLICAS);
    assertThat(topic.produce(client, 1, batchOf("taken")).baseOffset()).isZero();
  }

  @Test
  void minimumAboveTheReplicationFactorAsksForEveryReplica() {
    TestTopic topic = FLEET.topic(FLEET.newName(), 1, Map.of("min.insync.replicas", "5"));

    assertThat(topic.append(client, batchOf("a"))).isZero();
  }

  @Test
  void firstUseIsAnsweredBeforeTheConsoleProducerHangsUpAndTheCreationGoesOn() {
    TestTopic topic = new TestTopic(FLEET.newName(), Uuid.ZERO_UUID);
    FLEET.cluster().nodeIds().forEach(id -> FLEET.disk(id).stallSyncs());
    long start = System.nanoTime();

    MetadataResponseData reply = client.call(topic.metadataRequest(), MetadataResponseData.class);

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofMillis(1_500));
    assertError(reply.topics().find(topic.name()).errorCode(), Errors.UNKNOWN_TOPIC_OR_PARTITION);
    FLEET.cluster().nodeIds().forEach(id -> FLEET.disk(id).resumeSyncs());
    eventually().until(() -> topic.describe(client).errorCode() == Errors.NONE.code());
  }

  @Test
  void fullDiskRefusesWritesServesReadsAndRecovers() {
    TestTopic topic = FLEET.topic();
    topic.append(client, batchOf("before"));
    FLEET.cluster().nodeIds().forEach(id -> FLEET.disk(id).fill());

    eventually()
        .untilAsserted(
            () ->
                assertError(
                    topic.produce(client, 1, batchOf("during")).errorCode(),
                    Errors.KAFKA_STORAGE_ERROR));
    assertThat(valuesIn(topic.fetch(client, 0))).startsWith("before");

    FLEET.cluster().nodeIds().forEach(id -> FLEET.disk(id).makeRoom());

    long offset =
        eventually()
            .until(
                () -> topic.produce(client, ACKS_ALL, batchOf("after")).baseOffset(), it -> it > 0);
    assertThat(valuesIn(topic.fetch(client, offset))).containsExactly("after");
  }
}
