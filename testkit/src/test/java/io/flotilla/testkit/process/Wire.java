package io.flotilla.testkit.process;

import static java.util.stream.Collectors.toMap;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.Utils;

/** A connection to one chosen node. A stock client would pick its own, even a frozen one. */
final class Wire implements AutoCloseable {
  private static final short LAST_FETCH_BY_NAME = 12;

  private final Socket socket;

  Wire(String address) throws IOException {
    URI uri = URI.create("kafka://" + address);
    socket = new Socket(uri.getHost(), uri.getPort());
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
  }

  /** A topic's partitions in order, as that node sees them now. */
  static List<MetadataResponsePartition> partitions(String address, String topic) {
    try (Wire wire = new Wire(address)) {
      RequestHeader header = wire.send(new MetadataRequest.Builder(List.of(topic), false).build());
      MetadataResponse metadata = (MetadataResponse) wire.receive(header);
      return metadata.data().topics().find(topic).partitions().stream()
          .sorted(Comparator.comparingInt(MetadataResponsePartition::partitionIndex))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  RequestHeader send(AbstractRequest request) throws IOException {
    RequestHeader header = new RequestHeader(request.apiKey(), request.version(), "wire", 1);
    byte[] frame = Utils.toArray(request.serializeWithHeader(header));
    socket
        .getOutputStream()
        .write(
            ByteBuffer.allocate(Integer.BYTES + frame.length)
                .putInt(frame.length)
                .put(frame)
                .array());
    return header;
  }

  AbstractResponse receive(RequestHeader request) throws IOException {
    return AbstractResponse.parseResponse(receiveFrame(), request);
  }

  ByteBuffer receiveFrame() throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return ByteBuffer.wrap(in.readNBytes(in.readInt()));
  }

  /** A fetch from the first offset of each partition, which waits until they have enough. */
  static FetchRequest fetch(
      List<TopicPartition> partitions, int minBytes, int maxBytes, Duration wait) {
    var fromStart =
        new FetchRequest.PartitionData(Uuid.ZERO_UUID, 0, -1, maxBytes, Optional.empty());
    return FetchRequest.Builder.forConsumer(
            LAST_FETCH_BY_NAME,
            Math.toIntExact(wait.toMillis()),
            minBytes,
            partitions.stream().collect(toMap(partition -> partition, partition -> fromStart)))
        .setMaxBytes(maxBytes)
        .build();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
