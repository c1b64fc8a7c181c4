package io.flotilla.node.kafka.api;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.BadRequestException;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.partition.Appender;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.PartitionException;
import io.flotilla.node.partition.Write;
import io.flotilla.node.settings.TopicSettings;
import io.flotilla.node.traffic.AckLevel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.BatchIndexAndErrorMessage;
import org.apache.kafka.common.message.ProduceResponseData.NodeEndpoint;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Appends each partition's batch straight from the request's frame. */
final class ProduceHandler extends Handler<ProduceRequestData> {
  private static final int FIRST_VERSION_WITH_STORAGE_ERROR = 4;
  private static final int FIRST_VERSION_WITH_ZSTD = 7;
  private static final int FIRST_VERSION_WITH_HINTS = 10;
  private static final int FIRST_VERSION_BY_ID = 13;

  /** At acks=0 clients send any timeout, and a batch that found no room would be lost unnoticed. */
  private static final Duration UNACKNOWLEDGED_TIMEOUT = Duration.ofSeconds(30);

  private final Cluster cluster;
  private final Brokers brokers;
  private final Appender appender;
  private final ErrorCounter errors;

  ProduceHandler(Cluster cluster, Brokers brokers, Appender appender, ErrorCounter errors) {
    super(ApiKeys.PRODUCE, ProduceRequestData.class, 3, 13);
    this.cluster = cluster;
    this.brokers = brokers;
    this.appender = appender;
    this.errors = errors;
  }

  /** As Kafka does: librdkafka turns compression off unless version 0 is advertised. */
  @Override
  short advertisedMinVersion() {
    return 0;
  }

  @Override
  CompletableFuture<ProduceResponseData> answer(ProduceRequestData body, Request request) {
    Call call = new Call(body, request);
    MetadataImage image = cluster.image();
    for (TopicProduceData data : body.topicData()) {
      call.addTopic(data, image);
    }
    appender.submit(
        call.writes,
        levelOf(body.acks()),
        body.acks() == 0 ? UNACKNOWLEDGED_TIMEOUT : boundedTimeout(body.timeoutMs()));
    call.partDone();
    return call.done;
  }

  private static AckLevel levelOf(short acks) {
    return switch (acks) {
      case 0 -> AckLevel.NONE;
      case 1 -> AckLevel.LEADER;
      default -> AckLevel.ALL;
    };
  }

  private static BatchIndexAndErrorMessage errorOf(PartitionException.BadRecord record) {
    return new BatchIndexAndErrorMessage()
        .setBatchIndex(record.index())
        .setBatchIndexErrorMessage(record.message());
  }

  /** One request. Its partitions report from whichever thread ends them. */
  private final class Call {
    private final short acks;
    private final Request request;
    private final List<Write> writes = new ArrayList<>();
    private final ProduceResponseData reply = new ProduceResponseData();
    private final CompletableFuture<ProduceResponseData> done = new CompletableFuture<>();

    /** Counts the writes under way, and one more until all of them have been submitted. */
    private final AtomicInteger unfinished = new AtomicInteger(1);

    private volatile @Nullable Refusal lastRefusal;

    Call(ProduceRequestData body, Request request) {
      this.acks = body.acks();
      this.request = request;
    }

    void addTopic(TopicProduceData data, MetadataImage image) {
      TopicKey key =
          TopicKey.of(request.version() >= FIRST_VERSION_BY_ID, data.name(), data.topicId());
      Topic topic = key.find(image);
      TopicProduceResponse results =
          new TopicProduceResponse().setName(key.name()).setTopicId(key.id());
      reply.responses().add(results);
      for (PartitionProduceData part : data.partitionData()) {
        PartitionProduceResponse result = new PartitionProduceResponse().setIndex(part.index());
        results.partitionResponses().add(result);
        try {
          if (acks < -1 || acks > 1) {
            throw new Refusal(Errors.INVALID_REQUIRED_ACKS, "acks must be -1, 0 or 1.");
          }
          LedPartition.refuseIfInternal(topic);
          addWrite(key.lead(cluster, topic, part.index(), LedPartition.ANY_EPOCH), part, result);
        } catch (Refusal | PartitionException e) {
          refuse(topic, result, e);
        }
      }
    }

    private void addWrite(
        LedPartition partition, PartitionProduceData part, PartitionProduceResponse result) {
      TopicSettings settings = cluster.settings(partition.topic());
      Write write = new Write(partition, settings, request.retainRecords(part.records()));
      unfinished.incrementAndGet();
      write
          .baseOffset()
          .whenComplete(
              (offset, failure) -> {
                if (failure == null) {
                  result
                      .setBaseOffset(offset)
                      .setLogAppendTimeMs(write.appendTimeMillis())
                      .setLogStartOffset(partition.log().startOffset());
                } else {
                  refuse(partition.topic(), result, failure);
                }
                partDone();
              });
      if (request.version() < FIRST_VERSION_WITH_ZSTD && write.usesZstd()) {
        write.abandon(
            new Refusal(Errors.UNSUPPORTED_COMPRESSION_TYPE, "zstd needs Produce version 7."));
      } else {
        writes.add(write);
      }
    }

    private synchronized void refuse(
        @Nullable Topic topic, PartitionProduceResponse result, Throwable failure) {
      Refusal refusal = Refusal.of(failure);
      lastRefusal = refusal;
      errors.count(ApiKeys.PRODUCE, refusal.error());
      boolean errorIsTooNew =
          refusal.error() == Errors.KAFKA_STORAGE_ERROR
              && request.version() < FIRST_VERSION_WITH_STORAGE_ERROR;
      result
          .setErrorCode(errorIsTooNew ? Errors.NOT_LEADER_OR_FOLLOWER.code() : refusal.code())
          .setErrorMessage(refusal.getMessage())
          .setBaseOffset(-1);
      if (failure instanceof PartitionException invalid) {
        result.setRecordErrors(invalid.badRecords().stream().map(ProduceHandler::errorOf).toList());
      }
      if (request.version() >= FIRST_VERSION_WITH_HINTS) {
        brokers.hint(refusal.error(), topic, result.index()).ifPresent(hint -> point(result, hint));
      }
    }

    private void point(PartitionProduceResponse result, Brokers.LeaderHint hint) {
      Brokers.Broker leader = hint.leader();
      result.currentLeader().setLeaderId(leader.id()).setLeaderEpoch(hint.epoch());
      if (reply.nodeEndpoints().find(leader.id()) == null) {
        reply
            .nodeEndpoints()
            .add(
                new NodeEndpoint()
                    .setNodeId(leader.id())
                    .setHost(leader.host())
                    .setPort(leader.port()));
      }
    }

    void partDone() {
      if (unfinished.decrementAndGet() > 0) {
        return;
      }
      Refusal refusal = lastRefusal;
      if (acks == 0 && refusal != null) {
        // Closing the connection is the only way to make this client look for the leader.
        done.completeExceptionally(
            new BadRequestException("a produce at acks=0 failed with " + refusal.error()));
      } else {
        done.complete(reply);
      }
    }
  }
}
