package io.flotilla.testkit.grpc;

import static io.flotilla.testkit.grpc.Stories.create;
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
import com.google.protobuf.BytesValue;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.TopicPartition;
import io.flotilla.testkit.FlotillaExtension;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.RecordServiceGrpc;
import io.flotilla.v1.RecordsProto;
import io.flotilla.v1.RecordsProto.Batch;
import io.flotilla.v1.RecordsProto.ConsumeResponse;
import io.flotilla.v1.RecordsProto.FetchRequest;
import io.flotilla.v1.RecordsProto.ProduceRequest;
import io.flotilla.v1.RecordsProto.ProduceResponse;
import io.flotilla.v1.RecordsProto.SendRequest;
import io.flotilla.v1.RecordsProto.SendResponse;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The bounds of the gRPC front, on nodes whose connections have threads of their own. */
class LimitsTest {
  @RegisterExtension
  static final FlotillaExtension FLOTILLA = threeNodes().withSetting("num.network.threads", "2");

  @RegisterExtension final Stubs stubs = new Stubs(FLOTILLA);

  @Test
  void recordsGoBothWaysAtEveryNodeOnNetworkThreads(FlotillaClient client) {
    List<TopicPartition> partitions = create(client, "threaded", 3);
    write(client, partitions, 0, 100);

    for (int node = 1; node <= 3; node++) {
      stubs
          .records(node)
          .send(
              SendRequest.newBuilder()
                  .setTopic("threaded")
                  .setPartition(0)
                  .addRecords(record("" + (99 + node)))
                  .build());
      List<RecordsProto.Record> read = new ArrayList<>();
      stubs
          .records(node)
          .consume(consume("threaded").setStopAtEnd(true).build())
          .forEachRemaining(it -> read.addAll(it.getRecordsList()));
      assertThat(read).hasSize(300 + node);
    }

    assertThat(texts(readAll(client, partitions.get(0)))).isEqualTo(numbers(0, 103));
    assertThat(Thread.getAllStackTraces().keySet())
        .anyMatch(it -> it.getName().startsWith("grpc-network"));
  }

  @Test
  void aRequestOfMillionsOfTinyRecordsIsRefusedBeforeItIsParsed(FlotillaClient client) {
    create(client, "tiny", 1);
    SendRequest request =
        SendRequest.newBuilder()
            .setTopic("tiny")
            .addAllRecords(Collections.nCopies(2_000_000, RecordsProto.Record.getDefaultInstance()))
            .build();

    for (String compression : List.of("identity", "gzip")) {
      assertThatThrownBy(() -> stubs.records(1).withCompression(compression).send(request))
          .hasMessageContaining("RESOURCE_EXHAUSTED")
          .hasMessageContaining("at most 500000 fields");
    }
  }

  @Test
  void callersThatStopReadingHoldOthersBackOnlyUntilTheyLeave(FlotillaClient client)
      throws Exception {
    int leader = leaderOf(client, create(client, "stalled", 1).get(0));
    for (int i = 0; i < 3; i++) {
      stubs
          .records(leader)
          .send(
              SendRequest.newBuilder()
                  .setTopic("stalled")
                  .addAllRecords(
                      Collections.nCopies(
                          9, record("").setValue(ByteString.copyFrom(new byte[100_000])).build()))
                  .build());
    }
    var stub = RecordServiceGrpc.newBlockingV2Stub(stubs.narrowChannel(leader));
    List<BlockingClientCall<?, ConsumeResponse>> calls = new ArrayList<>();
    assertThatThrownBy(
            () -> {
              while (calls.size() < 100) {
                calls.add(stub.consume(consume("stalled").build()));
                calls.get(calls.size() - 1).read(2, TimeUnit.SECONDS);
              }
            })
        .isInstanceOf(TimeoutException.class);

    BlockingClientCall<?, ConsumeResponse> waiting = calls.remove(calls.size() - 1);
    calls.forEach(call -> call.cancel("leaving", null));
    assertThat(waiting.read(20, TimeUnit.SECONDS).getRecordsCount()).isPositive();
  }

  @Test
  void aStreamEndsWithTheSameStatusAndWritesNothingThatFollows(FlotillaClient client)
      throws Exception {
    TopicPartition partition = create(client, "swarm", 1).get(0);
    Batch.Builder swarm =
        batch("swarm", "")
            .addAllRecords(Collections.nCopies(600_000, RecordsProto.Record.getDefaultInstance()));
    BlockingClientCall<ProduceRequest, ProduceResponse> stream =
        RecordServiceGrpc.newBlockingV2Stub(stubs.channel(1)).produce();
    stream.write(ProduceRequest.newBuilder().addBatches(batch("swarm", "before")).build());
    stream.read();

    assertThatThrownBy(
            () -> {
              stream.write(ProduceRequest.newBuilder().addBatches(swarm).build());
              stream.write(ProduceRequest.newBuilder().addBatches(batch("swarm", "after")).build());
              stream.read();
            })
        .hasMessageContaining("RESOURCE_EXHAUSTED")
        .satisfies(
            end -> assertThat(detailOf(end).getReason()).isEqualTo(Failure.Reason.LIMIT_REACHED));
    assertThat(texts(readAll(client, partition))).containsExactly("before");
  }

  @Test
  void aRequestThatIsNoProtobufIsAnInvalidOne() {
    MethodDescriptor<BytesValue, SendResponse> mistaken =
        RecordServiceGrpc.getSendMethod().toBuilder(
                ProtoUtils.marshaller(BytesValue.getDefaultInstance()),
                RecordServiceGrpc.getSendMethod().getResponseMarshaller())
            .build();
    BytesValue notUtf8 = BytesValue.of(ByteString.fromHex("ff"));

    assertRefused(
        () ->
            ClientCalls.blockingUnaryCall(stubs.channel(1), mistaken, CallOptions.DEFAULT, notUtf8),
        Status.Code.INVALID_ARGUMENT,
        Failure.Reason.INVALID_REQUEST);
  }

  @Test
  void aRequestOfTooManyBytesIsRefused() {
    SendRequest request =
        SendRequest.newBuilder().setTopic("vast").addRecords(filled(33 << 20)).build();

    assertThatThrownBy(() -> stubs.records(1).send(request))
        .hasMessageContaining("RESOURCE_EXHAUSTED");
  }

  @Test
  void aFetchBringsAtMostFourMebibytesWhateverItAsksFor(FlotillaClient client) {
    int leader = leaderOf(client, create(client, "deep", 1).get(0));
    for (int i = 0; i < 6; i++) {
      stubs
          .records(leader)
          .send(SendRequest.newBuilder().setTopic("deep").addRecords(filled(900_000)).build());
    }
    FetchRequest.Builder fetch = FetchRequest.newBuilder().setMaxBytes(Integer.MAX_VALUE);
    fetch.addPartsBuilder().getPartitionBuilder().setTopic("deep");

    assertThat(stubs.records(leader).fetch(fetch.build()).getParts(0).getNextOffset())
        .isBetween(1L, 4L);
  }

  /** Each stream gets one response, so nothing of it is left but what gRPC has buffered. */
  @Test
  void responsesThatWaitInSendBuffersCountTowardsTheNodesBound(FlotillaClient client)
      throws Exception {
    int leader = leaderOf(client, create(client, "unread", 1).get(0));
    stubs
        .records(leader)
        .send(SendRequest.newBuilder().setTopic("unread").addRecords(filled(1_000_000)).build());
    ManagedChannel idle = stubs.narrowChannel(leader);
    Semaphore answered = new Semaphore(0);
    int streams = 0;

    do {
      var call = idle.newCall(RecordServiceGrpc.getConsumeMethod(), CallOptions.DEFAULT);
      call.start(
          new ClientCall.Listener<>() {
            @Override
            public void onHeaders(Metadata headers) {
              answered.release();
            }
          },
          new Metadata());
      call.sendMessage(consume("unread").setStopAtEnd(streams % 2 == 0).build());
      call.halfClose();
    } while (answered.tryAcquire(1, TimeUnit.SECONDS) && ++streams < 100);

    assertThat(streams).isLessThan(70);
    idle.shutdownNow();
    assertThat(
            stubs
                .records(leader)
                .withDeadlineAfter(20, TimeUnit.SECONDS)
                .consume(consume("unread").build())
                .next()
                .getRecordsCount())
        .isOne();
  }

  private static RecordsProto.Record.Builder filled(int bytes) {
    return record("").setValue(ByteString.copyFrom(new byte[bytes]));
  }
}
