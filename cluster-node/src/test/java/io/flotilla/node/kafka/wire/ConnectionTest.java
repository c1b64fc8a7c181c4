package io.flotilla.node.kafka.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.Slice;
import io.flotilla.node.kafka.wire.ScriptedServer.Started;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ConnectionTest {
  private static final int PRODUCE_BUDGET = 64 << 10;
  private static final int MOST_OF_THE_BUDGET = 40 << 10;
  private static final long SEED = 7_311;

  private final List<Socket> sockets = new ArrayList<>();
  private ScriptedServer server = start(PRODUCE_BUDGET, Duration.ofMinutes(1));

  @AfterEach
  void everyBufferIsReleasedOnceTheClientsHaveGone() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    try (ScriptedServer stopping = server) {
      await().untilAsserted(() -> assertThat(stopping.bufferBytes()).isZero());
    }
  }

  @Test
  void framesArriveIntactWhereverTheStreamIsCut() throws Exception {
    restart(16 << 20, Duration.ofMinutes(1));
    Random random = new Random(SEED);
    List<byte[]> payloads = new ArrayList<>();
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    for (int i = 0; i < 200; i++) {
      byte[] payload = new byte[i % 3 == 0 ? 4_000 + i : random.nextInt(1 << random.nextInt(17))];
      random.nextBytes(payload);
      payloads.add(payload);
      stream.writeBytes(produce(i, 1, payload));
    }

    byte[] bytes = stream.toByteArray();
    Socket client = connect();
    for (int at = 0; at < bytes.length; ) {
      int length = Math.min(bytes.length - at, 1 + random.nextInt(1 << random.nextInt(16)));
      client.getOutputStream().write(bytes, at, length);
      at += length;
    }

    for (byte[] payload : payloads) {
      assertThat(server.next().records()).as("seed %d", SEED).isEqualTo(payload);
    }
  }

  @Test
  void producesOverlapAndAreAnsweredInTheOrderOfTheirRequests() throws Exception {
    Socket client =
        send(produce(1, 1, new byte[1]), produce(2, 0, new byte[1]), produce(3, 1, new byte[1]));
    List<Started> started = List.of(server.next(), server.next(), server.next());

    started.get(2).reply().complete(new ProduceResponseData());
    started.get(1).reply().complete(new ProduceResponseData());
    started.get(0).reply().complete(new ProduceResponseData());

    assertThat(List.of(readReply(client), readReply(client))).containsExactly(1, 3);
  }

  @Test
  void connectionStartsNoMoreThanItsShareOfProduces() throws Exception {
    restart(16 << 20, Duration.ofMinutes(1));
    send(IntStream.range(0, 257).mapToObj(i -> produce(i, 1, new byte[1])).toArray(byte[][]::new));
    Started first = server.next();
    for (int i = 1; i < 256; i++) {
      server.next();
    }
    server.assertNothingStarts();

    first.reply().complete(new ProduceResponseData());

    assertThat(server.next().api()).isEqualTo(ApiKeys.PRODUCE);
  }

  @Test
  void unacknowledgedProduceHoldsItsMemoryEvenAfterItsClientHasGone() throws Exception {
    send(produce(1, 0, new byte[MOST_OF_THE_BUDGET])).close();
    Started holder = server.next();
    send(produce(1, 1, new byte[MOST_OF_THE_BUDGET]));
    server.assertNothingStarts();

    holder.reply().complete(new ProduceResponseData());

    assertThat(server.next().records()).hasSize(MOST_OF_THE_BUDGET);
  }

  @Test
  void metadataAndFetchesPassProducesThatWaitForMemory() throws Exception {
    send(produce(1, 1, new byte[MOST_OF_THE_BUDGET]), produce(2, 1, new byte[MOST_OF_THE_BUDGET]));
    Started holder = server.next();
    server.assertNothingStarts();

    send(frame(1, new MetadataRequestData()));
    assertThat(server.next().api()).isEqualTo(ApiKeys.METADATA);
    send(frame(1, new FetchRequestData()));
    assertThat(server.next().api()).isEqualTo(ApiKeys.FETCH);

    holder.reply().complete(new ProduceResponseData());
    assertThat(server.next().api()).isEqualTo(ApiKeys.PRODUCE);
  }

  @Test
  void announcingAFrameTakesNoMemory() throws Exception {
    Socket announcer = send(Arrays.copyOf(produce(1, 1, new byte[PRODUCE_BUDGET]), 100));
    send(produce(1, 1, new byte[MOST_OF_THE_BUDGET]));

    assertThat(server.next().records()).hasSize(MOST_OF_THE_BUDGET);
    announcer.setSoTimeout(100);
    assertThatThrownBy(announcer.getInputStream()::read).hasMessageContaining("timed out");
  }

  @Test
  void clientThatStallsInAFrameIsClosedOnceAnotherNeedsItsMemory() throws Exception {
    Socket staller = send(Arrays.copyOf(produce(1, 1, new byte[PRODUCE_BUDGET]), 10_000));
    await().until(() -> server.bufferBytes() > PRODUCE_BUDGET);

    send(produce(1, 1, new byte[MOST_OF_THE_BUDGET]));

    assertThat(server.next().records()).hasSize(MOST_OF_THE_BUDGET);
    assertThat(staller.getInputStream().read()).isEqualTo(-1);
  }

  @Test
  void clientThatReadsNothingGetsOneFetchAndItsSlicesCloseWithIt() throws Exception {
    Socket client = send(frame(1, new FetchRequestData()), frame(2, new FetchRequestData()));
    List<ZeroSlice> slices = List.of(new ZeroSlice(10), new ZeroSlice(1 << 30), new ZeroSlice(10));
    server.next().reply().complete(fetchReply(slices));
    server.assertNothingStarts();
    assertThat(slices.get(1).closed).isFalse();

    client.close();

    await().until(() -> slices.stream().allMatch(slice -> slice.closed));
  }

  @Test
  void clientThatLeavesItsReplyUnreadIsClosedOnceAnotherNeedsItsMemory() throws Exception {
    ZeroSlice unread = new ZeroSlice(1 << 30);
    send(wideFetch());
    server.next().reply().complete(fetchReply(List.of(unread)));

    send(wideFetch());

    assertThat(server.next().api()).isEqualTo(ApiKeys.FETCH);
    assertThat(unread.closed).isTrue();
  }

  @Test
  void fetchWaitsUntilThereIsRoomForWhatItSwellsTo() throws Exception {
    send(wideFetch());
    Started holder = server.next();
    Socket second = connect();
    byte[] fetch = wideFetch();
    new Thread(new FutureTask<>(() -> write(second, fetch))).start();

    server.assertNothingStarts();
    holder.reply().complete(new FetchResponseData());

    assertThat(server.next().api()).isEqualTo(ApiKeys.FETCH);
  }

  @Test
  void slicesAreClosedWhenTheirClientLeftBeforeTheReply() throws Exception {
    Socket client = send(frame(1, new FetchRequestData()));
    Started fetch = server.next();
    client.shutdownOutput();
    assertThat(client.getInputStream().read()).isEqualTo(-1);
    ZeroSlice slice = new ZeroSlice(100_000);

    fetch.reply().complete(fetchReply(List.of(slice)));

    await().until(() -> slice.closed);
  }

  @Test
  void idleConnectionIsClosedButOneThatAwaitsAReplyIsNot() throws Exception {
    restart(PRODUCE_BUDGET, Duration.ofMillis(600));
    Socket waiting = send(frame(5, new FetchRequestData()));
    Started fetch = server.next();

    assertThat(send(new byte[2]).getInputStream().read()).isEqualTo(-1);
    assertThat(connect().getInputStream().read()).isEqualTo(-1);

    fetch.reply().complete(new FetchResponseData());
    assertThat(readReply(waiting)).isEqualTo(5);
  }

  private static ScriptedServer start(int produceBudget, Duration maxIdle) {
    return new ScriptedServer(new RequestMemory(8 << 20, produceBudget), maxIdle);
  }

  private void restart(int produceBudget, Duration maxIdle) {
    server.close();
    server = start(produceBudget, maxIdle);
  }

  private Socket connect() throws IOException {
    Socket socket = server.connect();
    sockets.add(socket);
    return socket;
  }

  private Socket send(byte[]... frames) throws IOException {
    return write(connect(), frames);
  }

  private static Socket write(Socket socket, byte[]... frames) throws IOException {
    for (byte[] frame : frames) {
      socket.getOutputStream().write(frame);
    }
    return socket;
  }

  /** Returns the reply's correlation id. */
  private static int readReply(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return ByteBuffer.wrap(in.readNBytes(in.readInt())).getInt();
  }

  private static byte[] produce(int correlationId, int acks, byte[] records) {
    ProduceRequestData request = new ProduceRequestData().setAcks((short) acks);
    PartitionProduceData partition =
        new PartitionProduceData()
            .setRecords(MemoryRecords.readableRecords(ByteBuffer.wrap(records)));
    request.topicData().add(new TopicProduceData().setPartitionData(List.of(partition)));
    return frame(correlationId, request);
  }

  /** Some 2 MB on the wire, and most of the budget for fetches once it is decoded. */
  private static byte[] wideFetch() {
    FetchTopic wide =
        new FetchTopic().setPartitions(Collections.nCopies(70_000, new FetchPartition()));
    return frame(1, new FetchRequestData().setTopics(List.of(wide)));
  }

  private static byte[] frame(int correlationId, ApiMessage body) {
    short version = body.highestSupportedVersion();
    RequestHeader header =
        new RequestHeader(ApiKeys.forId(body.apiKey()), version, "", correlationId);
    ByteBuffer bytes = RequestUtils.serialize(header.data(), header.headerVersion(), body, version);
    return ByteBuffer.allocate(4 + bytes.remaining()).putInt(bytes.remaining()).put(bytes).array();
  }

  private static FetchResponseData fetchReply(List<ZeroSlice> slices) {
    List<PartitionData> partitions =
        slices.stream()
            .map(slice -> new PartitionData().setRecords(new SliceRecords(slice)))
            .toList();
    return new FetchResponseData()
        .setResponses(List.of(new FetchableTopicResponse().setPartitions(partitions)));
  }

  /** Any number of zeros. */
  private static final class ZeroSlice implements Slice {
    private final int size;
    private volatile boolean closed;

    ZeroSlice(int size) {
      this.size = size;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public long nextOffset() {
      return 1;
    }

    @Override
    public long transferTo(long position, WritableByteChannel target) throws IOException {
      return target.write(ByteBuffer.allocate((int) Math.min(size - position, 64 << 10)));
    }

    @Override
    public void copyTo(ByteBuffer target) {
      target.put(new byte[size]);
    }

    @Override
    public void close() {
      closed = true;
    }
  }
}
