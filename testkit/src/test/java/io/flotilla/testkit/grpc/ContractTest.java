package io.flotilla.testkit.grpc;

import static io.flotilla.testkit.grpc.Stories.create;
import static io.flotilla.testkit.grpc.Stories.eventually;
import static io.flotilla.testkit.grpc.Stories.failureOf;
import static io.flotilla.testkit.grpc.Stories.leaderOf;
import static io.flotilla.testkit.grpc.Stories.numbers;
import static io.flotilla.testkit.grpc.Stories.readAll;
import static io.flotilla.testkit.grpc.Stories.texts;
import static io.flotilla.testkit.grpc.Stories.threeNodes;
import static io.flotilla.testkit.grpc.Stories.write;
import static io.flotilla.testkit.grpc.Stubs.assertRefused;
import static io.flotilla.testkit.grpc.Stubs.batch;
import static io.flotilla.testkit.grpc.Stubs.consume;
import static io.flotilla.testkit.grpc.Stubs.detailOf;
import static io.flotilla.testkit.grpc.Stubs.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.flotilla.client.ClientOptions;
import io.flotilla.client.Compression;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.Header;
import io.flotilla.client.NewRecord;
import io.flotilla.client.NewTopic;
import io.flotilla.client.Partitioner;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.TopicPartition;
import io.flotilla.node.launch.FreePorts;
import io.flotilla.testkit.EmbeddedCluster;
import io.flotilla.testkit.FlotillaExtension;
import io.flotilla.v1.AdminProto.AlterSettingsRequest;
import io.flotilla.v1.AdminProto.CreateTopicRequest;
import io.flotilla.v1.AdminProto.GetClusterRequest;
import io.flotilla.v1.AdminProto.GetTopicRequest;
import io.flotilla.v1.AdminServiceGrpc;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.CommonProto.PartitionRef;
import io.flotilla.v1.GroupServiceGrpc;
import io.flotilla.v1.GroupsProto.CommitOffsetsRequest;
import io.flotilla.v1.GroupsProto.HeartbeatRequest;
import io.flotilla.v1.RecordServiceGrpc;
import io.flotilla.v1.RecordsProto;
import io.flotilla.v1.RecordsProto.Batch;
import io.flotilla.v1.RecordsProto.ConsumeResponse;
import io.flotilla.v1.RecordsProto.CreateProducerIdRequest;
import io.flotilla.v1.RecordsProto.ProduceRequest;
import io.flotilla.v1.RecordsProto.ProduceResponse;
import io.flotilla.v1.RecordsProto.SendRequest;
import io.flotilla.v1.RecordsProto.SendResponse;
import io.grpc.Status;
import io.grpc.stub.BlockingClientCall;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A caller with the generated stubs alone, and the address of one node. */
class ContractTest {
  @RegisterExtension
  static final FlotillaExtension FLOTILLA =
      threeNodes().withSetting("message.max.bytes", "10000000");

  @RegisterExtension final Stubs stubs = new Stubs(FLOTILLA);

  @Test
  void sendPutsEachKeyWhereTheClientDoesAndSaysWhere(FlotillaClient client) {
    List<TopicPartition> partitions = create(client, "keys", 3);
    SendRequest.Builder request = SendRequest.newBuilder().setTopic("keys");
    numbers(0, 20)
        .forEach(it -> request.addRecords(record(it).setKey(ByteString.copyFromUtf8(it))));

    SendResponse response = stubs.records(1).send(request.build());

    assertThat(partitions.stream().flatMap(it -> readAll(client, it).stream()))
        .hasSize(20)
        .allSatisfy(
            stored -> {
              RecordsProto.Receipt receipt = response.getReceipts(Integer.parseInt(stored.text()));
              assertThat(receipt.getOffset()).isEqualTo(stored.offset());
              assertThat(receipt.getPartition())
                  .isEqualTo(stored.partition().partition())
                  .isEqualTo(
                      Partitioner.byKey()
                          .partition(NewRecord.of("keys", "").withKey(stored.key()), 3));
            });
  }

  @Test
  void aRecordAboveFourMegabytesGoesBothWaysThroughAFollower(FlotillaClient client) {
    int follower = leaderOf(client, create(client, "large", 1).get(0)) % 3 + 1;
    ByteString value = ByteString.copyFromUtf8("large".repeat(1_500_000));

    stubs
        .records(follower)
        .send(
            SendRequest.newBuilder()
                .setTopic("large")
                .addRecords(record("").setValue(value))
                .build());

    Iterator<ConsumeResponse> read =
        stubs
            .records(follower)
            .withMaxInboundMessageSize(10_000_000)
            .consume(consume("large").setStopAtEnd(true).build());
    assertThat(read.next().getRecords(0).getValue().equals(value)).isTrue();
    assertThat(read.hasNext()).isFalse();
  }

  @Test
  void consumeStopsAtARecordWithTooManyHeadersAndCanStartAfterIt(FlotillaClient client) {
    create(client, "headed", 1);
    NewRecord plain = NewRecord.of("headed", "plain");
    try (Producer producer = client.producer()) {
      producer.sendAsync(plain);
      producer.sendAsync(plain.withHeaders(Collections.nCopies(100_001, new Header("h", null))));
      producer.sendAsync(plain).join();
    }

    Iterator<ConsumeResponse> read = stubs.records(1).consume(consume("headed").build());

    assertThat(read.next().getRecordsCount()).isOne();
    assertThatThrownBy(read::next)
        .hasMessageContaining("offset 1 of partition 0 has 100001 headers");
    Iterator<ConsumeResponse> later =
        stubs.records(1).consume(consume("headed").putOffsets(0, 2).setStopAtEnd(true).build());
    assertThat(later.next().getRecords(0).getOffset()).isEqualTo(2);
  }

  @Test
  void aStreamThroughAFollowerKeepsItsOrderAndDropsARepeat(FlotillaClient client) throws Exception {
    TopicPartition partition = create(client, "numbered", 1).get(0);
    int follower = leaderOf(client, partition) % 3 + 1;
    long id =
        stubs
            .records(follower)
            .createProducerId(CreateProducerIdRequest.getDefaultInstance())
            .getProducerId();
    BlockingClientCall<ProduceRequest, ProduceResponse> stream =
        RecordServiceGrpc.newBlockingV2Stub(stubs.channel(follower)).produce();
    for (int first : List.of(0, 1, 0, 5, 2)) {
      Batch.Builder batch = batch("numbered", Integer.toString(first));
      batch.getSequenceBuilder().setProducerId(id).setFirst(first);
      stream.write(ProduceRequest.newBuilder().addBatches(batch).build());
    }
    stream.write(
        ProduceRequest.newBuilder()
            .addBatches(batch("numbered", "elsewhere"))
            .setLeaderOnly(true)
            .build());
    stream.write(
        ProduceRequest.newBuilder()
            .addBatches(batch("numbered", "3"))
            .setAcks(RecordsProto.Acks.ACKS_NONE)
            .build());
    stream.halfClose();

    List<Object> outcomes = new ArrayList<>();
    for (ProduceResponse response = stream.read(); response != null; response = stream.read()) {
      RecordsProto.Receipt receipt = response.getReceipts(0);
      outcomes.add(receipt.hasFailure() ? receipt.getFailure().getReason() : receipt.getOffset());
    }
    assertThat(outcomes)
        .containsExactly(0L, 1L, 0L, Failure.Reason.OUT_OF_SEQUENCE, 2L, Failure.Reason.NOT_LEADER);
    eventually()
        .untilAsserted(
            () -> assertThat(texts(readAll(client, partition))).isEqualTo(numbers(0, 4)));
  }

  @Test
  void consumeExpandsBatchesAndFollowsANewLeader(FlotillaClient client, EmbeddedCluster cluster) {
    TopicPartition partition = create(client, "tail", 1).get(0);
    int leader = leaderOf(client, partition);
    Producer producer =
        client.producer(
            ProducerOptions.defaults()
                .withCompression(Compression.ZSTD)
                .withLinger(Duration.ofSeconds(30)));
    numbers(0, 100).forEach(it -> producer.sendAsync(NewRecord.of("tail", it)));
    producer.flush();
    Iterator<ConsumeResponse> stream =
        stubs.records(leader % 3 + 1).consume(consume("tail").putOffsets(0, 98).build());
    assertThat(stream.next().getRecordsList())
        .extracting(it -> it.getValue().toStringUtf8())
        .containsExactly("98", "99");

    cluster.halt(leader);
    write(client, List.of(partition), 100, 101);

    assertThat(stream.next().getRecordsList())
        .extracting(RecordsProto.Record::getOffset)
        .containsExactly(100L);
  }

  @Test
  void consumeReadsNoFurtherThanItsCallerTakes(FlotillaClient client) {
    TopicPartition partition = create(client, "slow", 1).get(0);
    try (Producer producer = client.producer()) {
      IntStream.range(0, 24)
          .forEach(i -> producer.sendAsync(NewRecord.of("slow", new byte[600_000])));
    }
    Iterator<ConsumeResponse> stream =
        stubs.records(1).consume(consume("slow").setStopAtEnd(true).build());
    stream.next();
    stubs
        .records(1)
        .consume(consume("slow").setStopAtEnd(true).build())
        .forEachRemaining(other -> {});

    client.admin().deleteRecords(partition, 24);

    assertRefused(
        () -> stream.forEachRemaining(rest -> {}),
        Status.Code.OUT_OF_RANGE,
        Failure.Reason.OFFSET_OUT_OF_RANGE);
  }

  @Test
  void aRefusalHasAStandardStatusAndSaysNotToRetry(FlotillaClient client) {
    create(client, "taken", 1);
    var admin = AdminServiceGrpc.newBlockingStub(stubs.channel(2));
    var groups = GroupServiceGrpc.newBlockingStub(stubs.channel(3));
    SendRequest send = SendRequest.newBuilder().setTopic("taken").addRecords(record("x")).build();

    assertRefused(
        () -> admin.createTopic(CreateTopicRequest.newBuilder().setTopic("taken").build()),
        Status.Code.ALREADY_EXISTS,
        Failure.Reason.TOPIC_EXISTS);
    assertRefused(
        () -> admin.getTopic(GetTopicRequest.newBuilder().setTopic("語".repeat(9_000)).build()),
        Status.Code.INVALID_ARGUMENT,
        Failure.Reason.INVALID_REQUEST);
    assertRefused(
        () ->
            admin.alterSettings(
                AlterSettingsRequest.newBuilder()
                    .setTopic("taken")
                    .putSet("retention.ms", "soon")
                    .build()),
        Status.Code.INVALID_ARGUMENT,
        Failure.Reason.INVALID_REQUEST);
    assertRefused(
        () -> stubs.records(1).send(send.toBuilder().setPartition(-1).build()),
        Status.Code.NOT_FOUND,
        Failure.Reason.UNKNOWN_TOPIC);
    assertRefused(
        () -> stubs.records(1).send(send.toBuilder().clearRecords().build()),
        Status.Code.INVALID_ARGUMENT,
        Failure.Reason.INVALID_REQUEST);
    assertRefused(
        () -> stubs.records(1).consume(consume("missing").build()).next(),
        Status.Code.NOT_FOUND,
        Failure.Reason.UNKNOWN_TOPIC);
    assertRefused(
        () -> groups.heartbeat(HeartbeatRequest.getDefaultInstance()),
        Status.Code.INVALID_ARGUMENT,
        Failure.Reason.INVALID_REQUEST);
  }

  @Test
  void aCommitThatIsRefusedOnlyInPartSaysThatItsOutcomeIsUnknown(FlotillaClient client) {
    List<TopicPartition> partitions = create(client, "partly", 2);
    var groups = GroupServiceGrpc.newBlockingStub(stubs.channel(1));
    CommitOffsetsRequest.Builder commit = CommitOffsetsRequest.newBuilder().setGroup("partial");
    PartitionRef.Builder ref = PartitionRef.newBuilder().setTopic("partly");
    commit.addOffsetsBuilder().setPartition(ref).setOffset(1).setMetadata("x".repeat(10_000));
    assertThat(client.admin().committedOffsets("partial")).isEmpty();
    assertRefused(
        () -> groups.commitOffsets(commit.build()),
        Status.Code.INVALID_ARGUMENT,
        Failure.Reason.INVALID_REQUEST);

    commit.addOffsetsBuilder().setPartition(ref.setPartition(1)).setOffset(2);

    assertThatThrownBy(() -> groups.commitOffsets(commit.build()))
        .satisfies(end -> assertThat(detailOf(end).getOutcomeUnknown()).isTrue());
    assertThat(client.admin().committedOffsets("partial")).isEqualTo(Map.of(partitions.get(1), 2L));
  }

  @Test
  void aStrayCopyOfAnEarlierCommitDoesNotMoveTheOffsetBack(FlotillaClient client) {
    TopicPartition partition = create(client, "stray", 1).get(0);
    assertThat(client.admin().committedOffsets("strays")).isEmpty();
    CommitOffsetsRequest.Builder commit =
        CommitOffsetsRequest.newBuilder().setGroup("strays").setCommitter(7).setSequence(1);
    commit
        .addOffsetsBuilder()
        .setPartition(PartitionRef.newBuilder().setTopic("stray"))
        .setOffset(10);
    CommitOffsetsRequest earlier = commit.build();
    commit.setSequence(2).getOffsetsBuilder(0).setOffset(20);

    for (int node : List.of(1, 2)) {
      GroupServiceGrpc.newBlockingStub(stubs.channel(node)).commitOffsets(commit.build());
    }

    assertRefused(
        () -> GroupServiceGrpc.newBlockingStub(stubs.channel(3)).commitOffsets(earlier),
        Status.Code.INVALID_ARGUMENT,
        Failure.Reason.INVALID_REQUEST);
    assertThat(client.admin().committedOffsets("strays")).isEqualTo(Map.of(partition, 20L));
  }

  /** The leader compresses the copies in turn, which takes time, and then appends both at once. */
  @Test
  void aRetryRightBehindItsOriginalIsToldTheOriginalsTime(FlotillaClient client) throws Exception {
    NewTopic topic =
        NewTopic.named("stamped")
            .withSetting("message.timestamp.type", "LogAppendTime")
            .withSetting("compression.type", "gzip");
    TopicPartition partition = client.admin().createTopic(topic).partitionIds().get(0);
    byte[] noise = new byte[500_000];
    new Random(1).nextBytes(noise);
    Batch.Builder batch =
        batch("stamped", "first").addRecords(record("").setValue(ByteString.copyFrom(noise)));
    batch
        .getSequenceBuilder()
        .setProducerId(
            stubs
                .records(1)
                .createProducerId(CreateProducerIdRequest.getDefaultInstance())
                .getProducerId());
    BlockingClientCall<ProduceRequest, ProduceResponse> stream =
        RecordServiceGrpc.newBlockingV2Stub(stubs.channel(leaderOf(client, partition))).produce();

    stream.write(ProduceRequest.newBuilder().addBatches(batch).addBatches(batch).build());

    List<RecordsProto.Receipt> receipts = stream.read().getReceiptsList();
    long stored = readAll(client, partition).get(0).timestampMillis();
    assertThat(receipts)
        .extracting(RecordsProto.Receipt::getAppendTimeMillis)
        .containsExactly(stored, stored);
  }

  @Test
  void eachListenerTellsItsClientsItsOwnAddresses(@TempDir Path directory) {
    int port = FreePorts.row(2);
    Map<String, String> settings =
        Map.of(
            "grpc.listeners",
            "HOST://127.0.0.1:%d, inside://127.0.0.1:%d".formatted(port, port + 1),
            "grpc.advertised.listeners",
            "INSIDE://node-1:9192");
    try (EmbeddedCluster cluster = EmbeddedCluster.start(directory, 1, settings)) {
      assertThat(Stream.of(port, port + 1))
          .extracting(
              it ->
                  AdminServiceGrpc.newBlockingStub(stubs.channel("127.0.0.1:" + it))
                      .getCluster(GetClusterRequest.getDefaultInstance())
                      .getCluster()
                      .getNodes(0)
                      .getAddress())
          .containsExactly("127.0.0.1:" + port, "node-1:9192");
      assertThatThrownBy(() -> EmbeddedCluster.start(directory.resolve("second"), 1, settings))
          .hasMessageContaining("Cannot listen for gRPC clients on 127.0.0.1:" + port);
    }

    ClientOptions gone =
        ClientOptions.of("127.0.0.1:" + port).withConnectTimeout(Duration.ofMillis(300));
    assertThat(failureOf(() -> FlotillaClient.connect(gone)).reason())
        .isEqualTo(FlotillaException.Reason.UNREACHABLE);
  }
}
