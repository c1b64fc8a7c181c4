package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.testkit.ProcessCluster;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The producers of the measurements. All write at acks=all. */
final class Loads {
  private static final int PACED_PER_SECOND = 10_000;

  private Loads() {}

  /** Writes as fast as the cluster takes it. */
  static void bulk(
      ProcessCluster cluster,
      long from,
      long to,
      LongFunction<ProducerRecord<byte[], byte[]>> records) {
    AtomicReference<Exception> failure = new AtomicReference<>();
    try (var producer = producer(cluster, Map.of("batch.size", 256 << 10))) {
      for (long i = from; i < to; i++) {
        producer.send(records.apply(i), (written, error) -> failure.compareAndSet(null, error));
      }
    }
    assertThat(failure.get()).isNull();
  }

  /** Writes 10,000 records of 100 B a second. Latency counts from when a record was due. */
  static Timings paced(ProcessCluster cluster, String topic, int seconds) throws Exception {
    long[] nanos = new long[seconds * PACED_PER_SECOND];
    AtomicReference<Exception> failure = new AtomicReference<>();
    try (var producer = producer(cluster, Map.of())) {
      producer.send(new ProducerRecord<>(topic, new byte[100])).get();
      long start = System.nanoTime();
      for (int i = 0; i < nanos.length; i++) {
        int slot = i;
        long due = start + TimeUnit.SECONDS.toNanos(i) / PACED_PER_SECOND;
        if (due - System.nanoTime() > 0) {
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        producer.send(
            new ProducerRecord<>(topic, new byte[100]),
            (written, error) -> {
              nanos[slot] = System.nanoTime() - due;
              failure.compareAndSet(null, error);
            });
      }
    }
    assertThat(failure.get()).isNull();
    return new Timings(nanos);
  }

  private static Producer<byte[], byte[]> producer(
      ProcessCluster cluster, Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.put("bootstrap.servers", cluster.bootstrap());
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }
}
