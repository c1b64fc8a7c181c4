package io.flotilla.testkit.process;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.Utils;

/** A connection to one chosen node. A stock client would pick its own, even a frozen one. */
final class Wire implements AutoCloseable {
  private final Socket socket;

  Wire(String address) throws IOException {
    URI uri = URI.create("kafka://" + address);
    socket = new Socket(uri.getHost(), uri.getPort());
    socket.setSoTimeout(30_000);
  }

  /** A topic's partitions in order, as that node sees them now. */
  static List<MetadataResponsePartition> partitions(String address, String topic) {
    try (Wire wire = new Wire(address)) {
      RequestHeader header = wire.send(new MetadataRequest.Builder(List.of(topic), false).build());
      DataInputStream in = new DataInputStream(wire.socket.getInputStream());
      ByteBuffer reply = ByteBuffer.wrap(in.readNBytes(in.readInt()));
      MetadataResponse metadata = (MetadataResponse) AbstractResponse.parseResponse(reply, header);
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
    DataOutputStream out = new DataOutputStream(socket.getOutputStream());
    out.writeInt(frame.length);
    out.write(frame);
    return header;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
