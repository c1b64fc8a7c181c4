package io.flotilla.node.kafka.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Client;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.partition.Fetch;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.PartitionException;
import io.flotilla.node.partition.Read;
import io.flotilla.node.settings.NodeSettings;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.traffic.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Serves committed records from the leader, and takes a connection's partitions in turn. */
final class FetchHandler extends Handler<FetchRequestData> {
  private final int nodeMaxBytes;
  private final Cluster cluster;
  private final Brokers brokers;
  private final Client client;
  private final Traffic traffic;
  private final ErrorCounter errors;
  private final FetchSession session;
  private @Nullable Fetch running;

  /** The first partition that the last reply had no room for. The next fetch starts there. */
  private FetchSession.@Nullable Key nextInTurn;

  /** One partition of a request: either being read, or refused. */
  private record Part(
      FetchSession.Entry entry,
      @Nullable Topic topic,
      @Nullable Read read,
      @Nullable Throwable refusal) {}

  FetchHandler(
      Settings settings,
      Cluster cluster,
      Brokers brokers,
      Client client,
      FetchSession session,
      Traffic traffic) {
    super(ApiKeys.FETCH, FetchRequestData.class, 4, 18);
    this.nodeMaxBytes = settings.get(NodeSettings.FETCH_MAX_BYTES);
    this.cluster = cluster;
    this.brokers = brokers;
    this.client = client;
    this.traffic = traffic;
    this.errors = new ErrorCounter(traffic);
    this.session = session;
  }

  @Override
  CompletableFuture<FetchResponseData> answer(FetchRequestData body, Request request) {
    List<Part> parts;
    try {
      parts = lookUp(session.apply(body, request.version()));
    } catch (Refusal e) {
      errors.count(ApiKeys.FETCH, e.error());
      return completedFuture(new FetchResponseData().setErrorCode(e.code()));
    }
    List<Part> inTurn = inTurn(parts);
    List<Read> reads = inTurn.stream().map(Part::read).filter(Objects::nonNull).toList();
    Fetch.Limits limits =
        new Fetch.Limits(
            body.minBytes(),
            Math.max(0, Math.min(body.maxBytes(), nodeMaxBytes)),
            reads.size() < parts.size() ? Duration.ZERO : boundedTimeout(body.maxWaitMs()));
    FetchReply reply =
        new FetchReply(brokers, request.version(), session.id(), FetchSession.isIncremental(body));
    Fetch fetch = Fetch.start(reads, limits, client.loop(), traffic);
    running = fetch;
    return fetch
        .done()
        .thenApply(
            done -> {
              running = null;
              nextInTurn = firstPassedOver(inTurn);
              parts.forEach(part -> addTo(reply, part));
              return reply.data();
            });
  }

  @Override
  void close() {
    session.close();
  }

  @Override
  void stopWaiting() {
    if (running != null) {
      running.stopWaiting();
    }
  }

  private List<Part> lookUp(List<FetchSession.Entry> entries) {
    MetadataImage image = cluster.image();
    List<Part> parts = new ArrayList<>(entries.size());
    for (FetchSession.Entry entry : entries) {
      FetchRequestData.FetchPartition wanted = entry.wanted();
      TopicKey key = entry.key().topic();
      Topic topic = key.find(image);
      try {
        LedPartition led =
            key.lead(cluster, topic, wanted.partition(), wanted.currentLeaderEpoch());
        Read read = new Read(led, wanted.fetchOffset(), wanted.partitionMaxBytes());
        parts.add(new Part(entry, topic, read, null));
      } catch (Refusal | PartitionException e) {
        parts.add(new Part(entry, topic, null, e));
      }
    }
    return parts;
  }

  private List<Part> inTurn(List<Part> parts) {
    for (int i = 1; nextInTurn != null && i < parts.size(); i++) {
      if (parts.get(i).entry().key().equals(nextInTurn)) {
        List<Part> rotated = new ArrayList<>(parts);
        Collections.rotate(rotated, -i);
        return rotated;
      }
    }
    return parts;
  }

  private static FetchSession.@Nullable Key firstPassedOver(List<Part> inTurn) {
    for (Part part : inTurn) {
      if (part.read() != null && part.read().wasPassedOver()) {
        return part.entry().key();
      }
    }
    return null;
  }

  private void addTo(FetchReply reply, Part part) {
    Read read = part.read();
    Throwable failure = read == null ? part.refusal() : read.failure();
    if (failure == null) {
      reply.addRecords(part.entry(), requireNonNull(read));
    } else {
      Errors error = Refusal.of(failure).error();
      errors.count(ApiKeys.FETCH, error);
      reply.addError(part.entry(), part.topic(), error);
    }
  }
}
