package io.flotilla.bench;

import io.flotilla.bench.client.Clients;
import io.flotilla.bench.client.GrpcClients;
import io.flotilla.bench.client.KafkaClients;
import io.flotilla.bench.cluster.Brokers;
import io.flotilla.bench.cluster.FlotillaBrokers;
import io.flotilla.bench.cluster.KafkaBrokers;
import java.nio.file.Path;
import java.util.Map;

/** One of the things that are compared: a cluster, and the client that drives it. */
enum Side {
  FLOTILLA("flotilla"),
  /** Flotilla through its own client. Every other side gets Kafka's. */
  GRPC("grpc"),
  KAFKA("kafka"),
  /** Kafka with Flotilla's promise: a write is on disk before it is acknowledged. */
  KAFKA_SYNC("kafka-sync");

  private final String word;

  Side(String word) {
    this.word = word;
  }

  /** Prepares a cluster in an empty folder. bin/bench says where the programs are. */
  Brokers brokers(Path folder, int nodes) {
    return switch (this) {
      case FLOTILLA, GRPC -> new FlotillaBrokers(path("bench.flotilla"), folder, nodes);
      case KAFKA -> new KafkaBrokers(path("bench.kafka"), folder, nodes, Map.of());
      case KAFKA_SYNC ->
          new KafkaBrokers(
              path("bench.kafka"), folder, nodes, Map.of("log.flush.interval.messages", "1"));
    };
  }

  Clients clients(Brokers brokers) {
    return this == GRPC && brokers instanceof FlotillaBrokers flotilla
        ? new GrpcClients(flotilla.grpcBootstrap())
        : new KafkaClients(brokers.bootstrap());
  }

  @Override
  public String toString() {
    return word;
  }

  private static Path path(String property) {
    return Path.of(System.getProperty(property));
  }
}
