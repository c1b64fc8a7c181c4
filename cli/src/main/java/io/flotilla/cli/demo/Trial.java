package io.flotilla.cli.demo;

import static java.util.Objects.requireNonNull;

import io.flotilla.cli.console.StopSignal;
import io.flotilla.cli.records.Reading;
import io.flotilla.client.Acks;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import io.flotilla.load.Driver;
import io.flotilla.load.Load;
import io.flotilla.load.Measurement;
import io.flotilla.load.Values;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** One ack level's stream of numbered records into one partition, and what is left of it. */
final class Trial {
  private static final int RECORD_BYTES = 100;

  private final Acks acks;
  private final TopicPartition partition;

  /** Set on the client's thread, and read once the stream has settled. */
  private final BitSet acknowledged = new BitSet();

  private final BitSet kept = new BitSet();
  private long sent;
  private long duplicated;
  private Duration longestWait = Duration.ZERO;

  Trial(Acks acks, TopicPartition partition) {
    this.acks = acks;
    this.partition = partition;
  }

  /** Sends at a steady rate. A record that fails is counted, and does not end the stream. */
  Measurement stream(FlotillaClient client, int records, int perSecond, StopSignal stop) {
    try (Producer producer = client.producer(options(acks))) {
      Measurement result =
          new Driver(new Load(records, RECORD_BYTES, perSecond))
              .run((number, value) -> send(producer, (int) number, value), stop::isRaised);
      longestWait = result.latency().max();
      return result;
    }
  }

  private CompletionStage<?> send(Producer producer, int number, byte[] value) {
    sent++;
    return producer
        .sendAsync(record(value))
        .handle((receipt, failure) -> settle(number, failure == null));
  }

  private static ProducerOptions options(Acks level) {
    return ProducerOptions.defaults().withAcks(level).withDeliveryTimeout(Demo.PATIENCE);
  }

  private NewRecord record(byte[] value) {
    return NewRecord.of(partition.topic(), value).withPartition(partition.partition());
  }

  private synchronized boolean settle(int number, boolean succeeded) {
    acknowledged.set(number, succeeded);
    return succeeded;
  }

  /** Below acks=all the last records may not be readable yet, so it reads up to one that is. */
  void readBack(FlotillaClient client, StopSignal stop) {
    long end;
    try (Producer producer = client.producer(options(Acks.ALL))) {
      end = producer.send(record(new byte[0])).offset();
    }
    Reading.Bounds bounds =
        new Reading.Bounds(Long.MAX_VALUE, Map.of(partition, end), Demo.PATIENCE);
    Reading.fromBeginning(client, bounds, records -> records.forEach(this::found), stop);
  }

  private void found(StoredRecord record) {
    int number = (int) Values.numberOf(requireNonNull(record.value()));
    if (kept.get(number)) {
      duplicated++;
    }
    kept.set(number);
  }

  Acks acks() {
    return acks;
  }

  long sent() {
    return sent;
  }

  long kept() {
    return kept.cardinality();
  }

  /** The records that the producer took for written, and that are not there. */
  synchronized long lost() {
    return acknowledged.stream().filter(number -> !kept.get(number)).count();
  }

  /** The records that the producer was told had failed. */
  synchronized long failed() {
    return sent - acknowledged.cardinality();
  }

  long duplicated() {
    return duplicated;
  }

  Duration longestWait() {
    return longestWait;
  }
}
