package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.TestTopic.ACKS_ALL;
import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static io.flotilla.testkit.kafka.TestTopic.batchOfSize;
import static io.flotilla.testkit.kafka.TestTopic.onlyResult;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What is malformed gets Kafka's error or a closed connection, and harms nothing else. */
class BadInputTest {
  @TempDir static Path directory;

  @RegisterExtension
  static final Fleet FLEET =
      new Fleet(() -> directory, 1, Map.of("socket.request.max.bytes", "8000000"));

  private final RawClient client = FLEET.connect(1);

  static Stream<Arguments> malformedFrames() {
    return Stream.of(
        frame("a negative size", ByteBuffer.allocate(4).putInt(-1)),
        frame("a size of 0", ByteBuffer.allocate(4).putInt(0)),
        frame("a size above the limit", ByteBuffer.allocate(4).putInt(8_000_001)),
        frame("HTTP", ByteBuffer.allocate(18).put("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8))),
        frame("an unknown API", header(9_999, 0, 0)),
        frame("an API that is not served", header(ApiKeys.DESCRIBE_ACLS.id, 1, 0)),
        frame("a version that is too new", header(ApiKeys.METADATA.id, 99, 0)),
        frame(
            "Produce version 2", header(ApiKeys.PRODUCE.id, 2, 10).putShort((short) 1).putLong(0)),
        frame("no body", header(ApiKeys.FETCH.id, 4, 0)),
        frame("a huge array count", header(ApiKeys.METADATA.id, 1, 4).putInt(Integer.MAX_VALUE)),
        frame(
            "a string past the end",
            header(ApiKeys.METADATA.id, 1, 6).putInt(1).putShort((short) 999)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("malformedFrames")
  void malformedFrameClosesItsConnectionAndNoOther(String name, byte[] bytes) {
    FLEET.connect(1).sendBytes(bytes).assertClosedByNode();

    assertThat(client.call(new MetadataRequestData(), MetadataResponseData.class).brokers())
        .isNotEmpty();
  }

  @Test
  void requestThatWouldSwellOnTheHeapIsClosed() {
    TestTopic topic = FLEET.topic();
    ProduceRequestData manyParts = topic.produceRequest(1, MemoryRecords.EMPTY, new int[200_000]);
    MetadataRequestData manyNames =
        new MetadataRequestData()
            .setTopics(Collections.nCopies(10_001, new MetadataRequestTopic().setName("a")));

    FLEET.connect(1).send(manyParts).assertClosedByNode();
    FLEET.connect(1).send(manyNames, 1).assertClosedByNode();

    assertThat(topic.append(client, batchOf("first"))).isZero();
  }

  @Test
  void unknownApiVersionsVersionGetsAVersionZeroReplyWithTheRange() {
    ByteBuffer frame =
        client.sendBytes(header(ApiKeys.API_VERSIONS.id, 99, 3).array()).receiveFrame();

    assertThat(frame.getInt()).isEqualTo(7);
    ApiVersionsResponseData reply =
        new ApiVersionsResponseData(new ByteBufferAccessor(frame), (short) 0);
    assertError(reply.errorCode(), Errors.UNSUPPORTED_VERSION);
    assertThat(reply.apiKeys().find(ApiKeys.API_VERSIONS.id).maxVersion())
        .isEqualTo(ApiKeys.API_VERSIONS.latestVersion());
    assertError(
        client.call(new ApiVersionsRequestData(), 0, ApiVersionsResponseData.class).errorCode(),
        Errors.NONE);
  }

  @Test
  void clientThatExpectsAnotherClusterIsToldToBootstrapAgain() {
    String clusterId =
        client.call(new MetadataRequestData(), MetadataResponseData.class).clusterId();

    assertError(greet(clusterId, 1), Errors.NONE);
    assertError(greet(clusterId, 2), Errors.REBOOTSTRAP_REQUIRED);
    assertError(greet("another", 1), Errors.REBOOTSTRAP_REQUIRED);
    assertError(greet(null, 1), Errors.INVALID_REQUEST);
  }

  @Test
  void corruptBatchIsRefusedWhileItsNeighbourIsWritten() {
    TestTopic topic = FLEET.topic(FLEET.newName(), 2, Map.of());
    MemoryRecords corrupt = batchOf("damaged");
    corrupt.buffer().put(corrupt.sizeInBytes() - 3, (byte) 0);
    ProduceRequestData request = topic.produceRequest(ACKS_ALL, batchOf("sound"), 0, 1);
    request.topicData().iterator().next().partitionData().get(0).setRecords(corrupt);

    assertThat(
            client
                .call(request, ProduceResponseData.class)
                .responses()
                .iterator()
                .next()
                .partitionResponses())
        .extracting(it -> it.index(), it -> Errors.forCode(it.errorCode()), it -> it.baseOffset())
        .containsExactlyInAnyOrder(
            tuple(0, Errors.CORRUPT_MESSAGE, -1L), tuple(1, Errors.NONE, 0L));
    assertThat(topic.append(client, batchOf("first"))).isZero();
  }

  @Test
  void refusedProduceCarriesKafkasErrorAndNoOffset() {
    TestTopic topic = FLEET.topic(FLEET.newName(), 1, Map.of("max.message.bytes", "1000"));
    MemoryRecords zstd =
        MemoryRecords.withRecords(Compression.zstd().build(), new SimpleRecord(new byte[1]));
    MemoryRecords old =
        MemoryRecords.withRecords((byte) 1, Compression.NONE, new SimpleRecord(new byte[1]));
    TestTopic absent = new TestTopic("absent", Uuid.randomUuid());

    assertRefused(topic.produceRequest(1, batchOfSize(1_000), 0), 13, Errors.MESSAGE_TOO_LARGE);
    assertRefused(topic.produceRequest(1, old, 0), 13, Errors.INVALID_RECORD);
    assertRefused(topic.produceRequest(1, MemoryRecords.EMPTY, 0), 13, Errors.INVALID_RECORD);
    assertRefused(topic.produceRequest(1, zstd, 0), 6, Errors.UNSUPPORTED_COMPRESSION_TYPE);
    assertRefused(topic.produceRequest(2, batchOf("a"), 0), 13, Errors.INVALID_REQUIRED_ACKS);
    assertRefused(topic.produceRequest(1, batchOf("a"), 1), 13, Errors.UNKNOWN_TOPIC_OR_PARTITION);
    assertRefused(absent.produceRequest(1, batchOf("a"), 0), 12, Errors.UNKNOWN_TOPIC_OR_PARTITION);
    assertRefused(absent.produceRequest(1, batchOf("a"), 0), 13, Errors.UNKNOWN_TOPIC_ID);
    assertThat(topic.append(client, batchOf("first"))).isZero();
  }

  @Test
  void nullRecordsAreRefused() {
    assertRefused(FLEET.topic().produceRequest(1, null, 0), 13, Errors.INVALID_RECORD);
  }

  @Test
  void transactionsAreRefused() {
    MemoryRecords batch =
        MemoryRecords.withTransactionalRecords(
            Compression.NONE, 1, (short) 0, 0, new SimpleRecord(new byte[1]));
    InitProducerIdRequestData init = new InitProducerIdRequestData().setTransactionalId("t");

    assertThat(FLEET.topic().produce(client, ACKS_ALL, batch).errorMessage())
        .contains("transactions");
    assertError(
        client.call(init, InitProducerIdResponseData.class).errorCode(),
        Errors.UNSUPPORTED_VERSION);
  }

  @Test
  void badTopicNameIsRefusedAndCreatesNothing() {
    for (String name :
        List.of("", "..", "../escape", "two words", "x".repeat(250), "é".repeat(16_000))) {
      MetadataRequestData firstUse = new TestTopic(name, Uuid.ZERO_UUID).metadataRequest();
      CreateTopicsRequestData create = new CreateTopicsRequestData();
      create
          .topics()
          .add(
              new CreatableTopic()
                  .setName(name)
                  .setNumPartitions(1)
                  .setReplicationFactor((short) 1));

      assertError(
          client.call(create, CreateTopicsResponseData.class).topics().find(name).errorCode(),
          Errors.INVALID_TOPIC_EXCEPTION);
      assertError(
          client.call(firstUse, MetadataResponseData.class).topics().find(name).errorCode(),
          Errors.INVALID_TOPIC_EXCEPTION);
    }
  }

  @Test
  void errorAtAcksZeroClosesTheConnection() {
    TestTopic topic = FLEET.topic();

    client.send(topic.produceRequest(0, batchOf("astray"), 5)).assertClosedByNode();
  }

  private short greet(String clusterId, int nodeId) {
    ApiVersionsRequestData request =
        new ApiVersionsRequestData()
            .setClientSoftwareName("raw")
            .setClientSoftwareVersion("1")
            .setClusterId(clusterId)
            .setNodeId(nodeId);
    return FLEET.connect(1).call(request, ApiVersionsResponseData.class).errorCode();
  }

  private void assertRefused(ProduceRequestData request, int version, Errors error) {
    PartitionProduceResponse result =
        onlyResult(client.call(request, version, ProduceResponseData.class));
    assertError(result.errorCode(), error);
    assertThat(result.baseOffset()).isEqualTo(-1);
  }

  private static Arguments frame(String name, ByteBuffer bytes) {
    return Arguments.of(name, bytes.array());
  }

  /** A frame with its size and header written, correlation id 7, and room for a body. */
  private static ByteBuffer header(int apiKey, int version, int bodyBytes) {
    return ByteBuffer.allocate(14 + bodyBytes)
        .putInt(10 + bodyBytes)
        .putShort((short) apiKey)
        .putShort((short) version)
        .putInt(7)
        .putShort((short) -1);
  }
}
