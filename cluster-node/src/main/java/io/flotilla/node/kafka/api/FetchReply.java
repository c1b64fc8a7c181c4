package io.flotilla.node.kafka.api;

import io.flotilla.log.Slice;
import io.flotilla.node.kafka.wire.SliceRecords;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.partition.Read;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.NodeEndpoint;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.jspecify.annotations.Nullable;

/** Builds the reply to one fetch, a partition at a time. */
final class FetchReply {
  private static final int FIRST_VERSION_WITH_STORAGE_ERROR = 6;
  private static final int FIRST_VERSION_WITH_HINTS = 16;

  private final Brokers brokers;
  private final short version;
  private final boolean incremental;
  private final FetchResponseData data;
  private final Map<TopicKey, FetchableTopicResponse> topics = new HashMap<>();

  FetchReply(Brokers brokers, short version, int sessionId, boolean incremental) {
    this.brokers = brokers;
    this.version = version;
    this.incremental = incremental;
    this.data = new FetchResponseData().setSessionId(sessionId);
  }

  FetchResponseData data() {
    return data;
  }

  /** Passes the read's slice on to the connection. An incremental reply holds only news. */
  void addRecords(FetchSession.Entry entry, Read read) {
    long highWatermark = read.log().committedOffset();
    long startOffset = read.log().startOffset();
    Slice slice = read.slice();
    boolean news = entry.tell(highWatermark, startOffset);
    if (news || slice != null || !incremental) {
      add(entry.key())
          .setHighWatermark(highWatermark)
          .setLastStableOffset(highWatermark)
          .setLogStartOffset(startOffset)
          .setRecords(slice == null ? MemoryRecords.EMPTY : new SliceRecords(slice));
    }
  }

  void addError(FetchSession.Entry entry, @Nullable Topic topic, Errors error) {
    entry.tell(-1, -1);
    boolean errorIsTooNew =
        error == Errors.KAFKA_STORAGE_ERROR && version < FIRST_VERSION_WITH_STORAGE_ERROR;
    PartitionData partition =
        add(entry.key())
            .setErrorCode((errorIsTooNew ? Errors.NOT_LEADER_OR_FOLLOWER : error).code())
            .setHighWatermark(-1)
            .setRecords(MemoryRecords.EMPTY);
    if (version >= FIRST_VERSION_WITH_HINTS) {
      brokers.hint(error, topic, entry.key().index()).ifPresent(hint -> point(partition, hint));
    }
  }

  private void point(PartitionData partition, Brokers.LeaderHint hint) {
    Brokers.Broker leader = hint.leader();
    partition.currentLeader().setLeaderId(leader.id()).setLeaderEpoch(hint.epoch());
    if (data.nodeEndpoints().find(leader.id()) == null) {
      data.nodeEndpoints()
          .add(
              new NodeEndpoint()
                  .setNodeId(leader.id())
                  .setHost(leader.host())
                  .setPort(leader.port()));
    }
  }

  private PartitionData add(FetchSession.Key key) {
    PartitionData partition = new PartitionData().setPartitionIndex(key.index());
    topics.computeIfAbsent(key.topic(), this::addTopic).partitions().add(partition);
    return partition;
  }

  private FetchableTopicResponse addTopic(TopicKey key) {
    FetchableTopicResponse topic =
        new FetchableTopicResponse().setTopic(key.name()).setTopicId(key.id());
    data.responses().add(topic);
    return topic;
  }
}
