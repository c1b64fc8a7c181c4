package io.flotilla.node.traffic;

import io.flotilla.log.Distribution;
import io.flotilla.log.Histogram;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * What clients have done on this node since it started. Safe to use from any thread. It counts once
 * for each batch or read, never for each record, and allocates only for a new topic or an error.
 */
public final class Traffic {
  /** An error that a client was told. Both names come from the protocol, never from a client. */
  public record ErrorKind(Protocol protocol, String api, String code) {}

  private final Supplier<MetadataImage> image;
  private final Flow all = new Flow();
  private final Map<UUID, Flow> byTopic = new ConcurrentHashMap<>();
  private final Histogram nanosAtNone = Histogram.ofNanos();
  private final Histogram nanosAtLeader = Histogram.ofNanos();
  private final Histogram nanosAtAll = Histogram.ofNanos();
  private final Map<ErrorKind, Long> errors = new ConcurrentHashMap<>();
  private final Map<Protocol, Integer> connections = new ConcurrentHashMap<>();

  /** The image tells which topics can be forgotten. */
  public Traffic(Supplier<MetadataImage> image) {
    this.image = image;
  }

  /** A batch has been stored. A retry of it is not counted again. */
  public void written(Topic topic, int records, int bytes) {
    all.addIn(records, bytes);
    flowOf(topic).addIn(records, bytes);
  }

  /** A batch or its retry has been acknowledged, this long after it was read. */
  public void acknowledged(AckLevel acks, long nanos) {
    latencyAt(acks).record(nanos);
  }

  public void read(Topic topic, long records, int bytes) {
    all.addOut(records, bytes);
    flowOf(topic).addOut(records, bytes);
  }

  public void refused(Protocol protocol, String api, String code) {
    errors.merge(new ErrorKind(protocol, api, code), 1L, Long::sum);
  }

  public void connected(Protocol protocol) {
    connections.merge(protocol, 1, Integer::sum);
  }

  public void disconnected(Protocol protocol) {
    connections.merge(protocol, -1, Integer::sum);
  }

  /** Of all topics, deleted ones included. */
  public TrafficTotals totals() {
    return all.totals();
  }

  public TrafficTotals totals(Topic topic) {
    Flow flow = byTopic.get(topic.id());
    return flow == null ? TrafficTotals.NONE : flow.totals();
  }

  /** In nanoseconds, at every ack level. */
  public Distribution produceLatency() {
    return nanosAtNone.snapshot().plus(nanosAtLeader.snapshot()).plus(nanosAtAll.snapshot());
  }

  /** In nanoseconds. */
  public Distribution produceLatency(AckLevel acks) {
    return latencyAt(acks).snapshot();
  }

  public Map<ErrorKind, Long> errors() {
    return Map.copyOf(errors);
  }

  public int connections(Protocol protocol) {
    return connections.getOrDefault(protocol, 0);
  }

  private Histogram latencyAt(AckLevel acks) {
    return switch (acks) {
      case NONE -> nanosAtNone;
      case LEADER -> nanosAtLeader;
      case ALL -> nanosAtAll;
    };
  }

  private Flow flowOf(Topic topic) {
    Flow flow = byTopic.get(topic.id());
    return flow != null ? flow : newFlow(topic);
  }

  /** Deleted topics are dropped whenever they come to outnumber the others. */
  private Flow newFlow(Topic topic) {
    if (byTopic.size() > 2 * image.get().topics().size()) {
      byTopic.keySet().removeIf(id -> image.get().topic(id) == null);
    }
    return byTopic.computeIfAbsent(topic.id(), id -> new Flow());
  }
}
