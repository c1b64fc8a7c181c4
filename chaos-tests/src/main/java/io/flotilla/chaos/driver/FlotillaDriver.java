package io.flotilla.chaos.driver;

import io.flotilla.client.ClientOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import java.time.Duration;
import java.util.List;

/** Flotilla's own client, over gRPC. Each process has its own connections. */
record FlotillaDriver(Load load) implements Driver {
  @Override
  public Sink openSink() {
    return new FlotillaSink(load, FlotillaClient.connect(options()));
  }

  @Override
  public Source openSource(int fetchBytes, Duration patience) {
    return new FlotillaSource(this, FlotillaClient.connect(options().withCallTimeout(patience)));
  }

  @Override
  public Seat join(int process, Seat.Listener listener) {
    return new FlotillaSeat(this, process, listener);
  }

  /** Connecting may have to wait for nodes that have just been started. */
  ClientOptions options() {
    return ClientOptions.of(load.grpcBootstrap())
        .withConnectTimeout(load.requestTimeout().multipliedBy(30))
        .withCallTimeout(load.requestTimeout());
  }

  TopicPartition partition(int key) {
    return new TopicPartition(load.topic(), key);
  }

  static List<Fetched> fetched(List<StoredRecord> records) {
    return records.stream().map(FlotillaDriver::fetched).toList();
  }

  private static Fetched fetched(StoredRecord record) {
    byte[] tag = record.headers().isEmpty() ? null : record.headers().get(0).value();
    return new Fetched(
        record.partition().partition(),
        record.offset(),
        Content.decode(record.key(), record.value(), tag));
  }
}
