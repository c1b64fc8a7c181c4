package io.flotilla.chaos.cluster;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.Utils;

/**
 * Asks one chosen node one question over a new connection, which a stock client cannot do: it picks
 * the node, and hides failures behind retries. Safe to use from any thread.
 */
public final class Probe {
  /** Time enough for a node that is up to answer, even on a busy machine. */
  public static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final short METADATA_VERSION = 9;
  private static final int MAX_REPLY_BYTES = 1 << 20;

  private final Cluster cluster;
  private final String topic;

  public Probe(Cluster cluster, String topic) {
    this.cluster = cluster;
    this.topic = topic;
  }

  /** Those of the nodes that answer a request within the time. */
  public List<Integer> answering(List<Integer> ids, Duration timeout) {
    AbstractRequest request = new ApiVersionsRequest.Builder().build((short) 0);
    List<Boolean> answered = Parallel.map(ids, id -> ask(id, request, timeout).isPresent());
    return ids.stream().filter(id -> answered.get(ids.indexOf(id))).toList();
  }

  /** The views of those of the nodes that give one within the failure timeout. */
  public List<View> views(List<Integer> ids) {
    AbstractRequest request =
        new MetadataRequest.Builder(List.of(topic), false).build(METADATA_VERSION);
    return Parallel.map(ids, id -> ask(id, request, cluster.failureTimeout())).stream()
        .flatMap(Optional::stream)
        .map(reply -> viewOf(((MetadataResponse) reply).data()))
        .toList();
  }

  private static View viewOf(MetadataResponseData reply) {
    return new View(
        reply.brokers().stream().map(broker -> broker.nodeId()).sorted().toList(),
        reply.controllerId(),
        reply.topics().stream()
            .filter(topic -> topic.errorCode() == Errors.NONE.code())
            .flatMap(topic -> topic.partitions().stream())
            .filter(partition -> partition.leaderId() >= 0)
            .collect(
                Collectors.toMap(
                    partition -> partition.partitionIndex(),
                    partition ->
                        new View.Leader(
                            partition.leaderId(), partition.leaderEpoch(), partition.isrNodes()))));
  }

  private Optional<AbstractResponse> ask(int id, AbstractRequest request, Duration timeout) {
    String address = cluster.address(id);
    RequestHeader header = new RequestHeader(request.apiKey(), request.version(), "probe", 0);
    ByteBuffer body = request.serializeWithHeader(header);
    int timeoutMillis = Math.toIntExact(timeout.toMillis());
    try (Socket socket = new Socket()) {
      socket.setSoTimeout(timeoutMillis);
      socket.connect(
          new InetSocketAddress(Utils.getHost(address), Utils.getPort(address)), timeoutMillis);
      ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + body.remaining());
      socket.getOutputStream().write(frame.putInt(body.remaining()).put(body).array());
      DataInputStream in = new DataInputStream(socket.getInputStream());
      int length = in.readInt();
      if (length < 0 || length > MAX_REPLY_BYTES) {
        throw new ChaosException(
            "What listens on " + address + " does not speak Kafka's protocol.");
      }
      byte[] reply = new byte[length];
      in.readFully(reply);
      return Optional.of(AbstractResponse.parseResponse(ByteBuffer.wrap(reply), header));
    } catch (IOException noAnswer) {
      return Optional.empty();
    }
  }
}
