package io.flotilla.node.kafka.api;

import io.flotilla.node.metadata.TopicNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchRequestData.ForgottenTopic;
import org.apache.kafka.common.protocol.Errors;

/**
 * The partitions that a connection fetches, kept from one request to the next so that neither side
 * repeats those that have not changed (KIP-227). A connection has one session at most, and it ends
 * with the connection. Owned by the connection's event loop.
 */
final class FetchSession {
  static final int NO_SESSION = 0;

  private static final int FIRST_VERSION_BY_ID = 13;
  private static final int OPENING_EPOCH = 0;
  private static final int CLOSING_EPOCH = -1;

  /** One partition of one topic. */
  record Key(TopicKey topic, int index) {}

  /** What the client wants of a partition, and what it was last told. */
  static final class Entry {
    private final Key key;
    private FetchPartition wanted;
    private long toldHighWatermark = -1;
    private long toldStartOffset = -1;

    private Entry(Key key, FetchPartition wanted) {
      this.key = key;
      this.wanted = wanted;
    }

    Key key() {
      return key;
    }

    FetchPartition wanted() {
      return wanted;
    }

    /** Notes what the client is to be told, and says whether any of it is news. */
    boolean tell(long highWatermark, long startOffset) {
      boolean news = highWatermark != toldHighWatermark || startOffset != toldStartOffset;
      toldHighWatermark = highWatermark;
      toldStartOffset = startOffset;
      return news;
    }
  }

  /** One permit for each partition in any session of the node. */
  private final Semaphore room;

  private Map<Key, Entry> entries = new LinkedHashMap<>();
  private int permits;
  private int id = NO_SESSION;
  private int nextEpoch;
  private boolean byId;

  FetchSession(Semaphore room) {
    this.room = room;
  }

  /** Whether the request lists only what changed, and its reply should too. */
  static boolean isIncremental(FetchRequestData request) {
    return request.sessionEpoch() != OPENING_EPOCH && request.sessionEpoch() != CLOSING_EPOCH;
  }

  /** The id to reply with, or {@link #NO_SESSION} if none was wanted or there was no room. */
  int id() {
    return id;
  }

  /**
   * Applies a request, and returns the partitions to fetch.
   *
   * @throws Refusal if the request does not continue the session; the client then starts another
   */
  List<Entry> apply(FetchRequestData request, short version) {
    if (isIncremental(request)) {
      checkContinuation(request, version);
      nextEpoch = nextEpoch == Integer.MAX_VALUE ? 1 : nextEpoch + 1;
    } else {
      close();
      id = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
      nextEpoch = 1;
      byId = version >= FIRST_VERSION_BY_ID;
    }
    boolean namesAreSound = update(request);
    List<Entry> toFetch = List.copyOf(entries.values());
    if (request.sessionEpoch() == CLOSING_EPOCH || !namesAreSound || !reserveRoom()) {
      close();
      if (isIncremental(request)) {
        throw new Refusal(Errors.FETCH_SESSION_ID_NOT_FOUND, null);
      }
    }
    return toFetch;
  }

  void close() {
    room.release(permits);
    permits = 0;
    entries = new LinkedHashMap<>();
    id = NO_SESSION;
  }

  private void checkContinuation(FetchRequestData request, short version) {
    if (id == NO_SESSION || request.sessionId() != id) {
      throw new Refusal(Errors.FETCH_SESSION_ID_NOT_FOUND, null);
    }
    if (request.sessionEpoch() != nextEpoch) {
      throw new Refusal(Errors.INVALID_FETCH_SESSION_EPOCH, null);
    }
    if (byId != (version >= FIRST_VERSION_BY_ID)) {
      throw new Refusal(Errors.FETCH_SESSION_TOPIC_ID_ERROR, null);
    }
  }

  /** Returns whether each name could be a topic's, and so is short enough to keep. */
  private boolean update(FetchRequestData request) {
    for (ForgottenTopic forgotten : request.forgottenTopicsData()) {
      TopicKey topic = TopicKey.of(byId, forgotten.topic(), forgotten.topicId());
      forgotten.partitions().forEach(index -> entries.remove(new Key(topic, index)));
    }
    boolean namesAreSound = true;
    for (FetchTopic listed : request.topics()) {
      TopicKey topic = TopicKey.of(byId, listed.topic(), listed.topicId());
      namesAreSound &= byId || TopicNames.problemWith(topic.name()).isEmpty();
      for (FetchPartition wanted : listed.partitions()) {
        wanted.unknownTaggedFields().clear();
        Key key = new Key(topic, wanted.partition());
        entries.computeIfAbsent(key, absent -> new Entry(key, wanted)).wanted = wanted;
      }
    }
    return namesAreSound;
  }

  private boolean reserveRoom() {
    int more = entries.size() - permits;
    if (more <= 0) {
      room.release(-more);
    } else if (!room.tryAcquire(more)) {
      return false;
    }
    permits = entries.size();
    return true;
  }
}
