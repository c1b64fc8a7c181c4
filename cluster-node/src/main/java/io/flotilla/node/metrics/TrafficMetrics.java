package io.flotilla.node.metrics;

import io.flotilla.log.Distribution;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.metrics.Sheet.Family;
import io.flotilla.node.traffic.AckLevel;
import io.flotilla.node.traffic.Protocol;
import io.flotilla.node.traffic.Traffic;
import io.flotilla.node.traffic.TrafficTotals;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Locale;

/** What clients do on this node. */
final class TrafficMetrics {
  private TrafficMetrics() {}

  static void write(Sheet sheet, Traffic traffic, Cluster cluster) {
    writeTopics(sheet, traffic, cluster);
    Family<Distribution> latency =
        sheet.histogram(
            "produce_latency_seconds",
            "From reading a batch to acknowledging it or, at acks=0, to writing it.",
            Sheet.NANOS_PER_SECOND);
    latency.add(Labels.of("acks", "0"), traffic.produceLatency(AckLevel.NONE));
    latency.add(Labels.of("acks", "1"), traffic.produceLatency(AckLevel.LEADER));
    latency.add(Labels.of("acks", "all"), traffic.produceLatency(AckLevel.ALL));
    Family<Number> connections = sheet.gauge("connections", "Open connections of clients.");
    for (Protocol protocol : Protocol.values()) {
      connections.add(Labels.of("protocol", nameOf(protocol)), traffic.connections(protocol));
    }
    Family<Long> errors =
        sheet.counter(
            "errors", "Errors in requests, one for each partition or other part that failed.");
    traffic
        .errors()
        .forEach(
            (kind, count) ->
                errors.add(
                    Labels.of(
                        "protocol",
                        nameOf(kind.protocol()),
                        "api",
                        kind.api(),
                        "code",
                        kind.code()),
                    count));
  }

  private static void writeTopics(Sheet sheet, Traffic traffic, Cluster cluster) {
    Family<Long> recordsIn =
        sheet.counter(
            "produced_records",
            "Records that this node acknowledged as a leader, retries left out.");
    Family<Long> bytesIn =
        sheet.counter(
            "produced_bytes",
            "The stored size of the batches that this node acknowledged as a leader.");
    Family<Long> recordsOut =
        sheet.counter(
            "fetched_records",
            "Records that this node sent to consumers, counted by their offsets.");
    Family<Long> bytesOut =
        sheet.counter(
            "fetched_bytes", "The stored size of the batches that this node sent to consumers.");
    for (Topic topic : cluster.image().topics()) {
      if (topic.partitions().stream()
          .anyMatch(it -> it.replicaNodes().contains(cluster.nodeId()))) {
        Labels labels = Labels.of("topic", topic.name());
        TrafficTotals totals = traffic.totals(topic);
        recordsIn.add(labels, totals.recordsIn());
        bytesIn.add(labels, totals.bytesIn());
        recordsOut.add(labels, totals.recordsOut());
        bytesOut.add(labels, totals.bytesOut());
      }
    }
  }

  private static String nameOf(Protocol protocol) {
    return protocol.name().toLowerCase(Locale.ROOT);
  }
}
