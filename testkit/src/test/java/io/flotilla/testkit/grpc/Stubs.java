package io.flotilla.testkit.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.flotilla.testkit.FlotillaExtension;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.CommonProto.PartitionRef;
import io.flotilla.v1.RecordServiceGrpc;
import io.flotilla.v1.RecordsProto;
import io.flotilla.v1.RecordsProto.Batch;
import io.flotilla.v1.RecordsProto.ConsumeRequest;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.protobuf.StatusProto;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Generated stubs for a test's nodes, whose channels close after each test. */
final class Stubs implements AfterEachCallback {
  private final FlotillaExtension flotilla;
  private final List<ManagedChannel> channels = new ArrayList<>();

  Stubs(FlotillaExtension flotilla) {
    this.flotilla = flotilla;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    channels.forEach(ManagedChannel::shutdownNow);
  }

  static void assertRefused(Runnable call, Status.Code code, Failure.Reason reason) {
    assertThatThrownBy(call::run)
        .satisfies(
            end -> {
              assertThat(Status.fromThrowable(end).getCode()).isEqualTo(code);
              Failure failure = detailOf(end);
              assertThat(failure.getReason()).isEqualTo(reason);
              assertThat(failure.getRetriable() || failure.getOutcomeUnknown()).isFalse();
            });
  }

  static RecordsProto.Record.Builder record(String value) {
    return RecordsProto.Record.newBuilder().setValue(ByteString.copyFromUtf8(value));
  }

  static Batch.Builder batch(String topic, String value) {
    return Batch.newBuilder()
        .setPartition(PartitionRef.newBuilder().setTopic(topic))
        .addRecords(record(value));
  }

  static ConsumeRequest.Builder consume(String topic) {
    return ConsumeRequest.newBuilder().setTopic(topic);
  }

  RecordServiceGrpc.RecordServiceBlockingStub records(int nodeId) {
    return RecordServiceGrpc.newBlockingStub(channel(nodeId));
  }

  ManagedChannel channel(int nodeId) {
    return channel(flotilla.cluster().grpcAddress(nodeId));
  }

  ManagedChannel channel(String address) {
    return channel(address, 1 << 20);
  }

  /** One on which a call that is not read soon holds its node up. */
  ManagedChannel narrowChannel(int nodeId) {
    return channel(flotilla.cluster().grpcAddress(nodeId), 64 << 10);
  }

  private ManagedChannel channel(String address, int windowBytes) {
    ManagedChannel channel =
        NettyChannelBuilder.forTarget(address)
            .usePlaintext()
            .flowControlWindow(windowBytes)
            .build();
    channels.add(channel);
    return channel;
  }

  static Failure detailOf(Throwable end) throws InvalidProtocolBufferException {
    return StatusProto.fromThrowable(end).getDetails(0).unpack(Failure.class);
  }
}
