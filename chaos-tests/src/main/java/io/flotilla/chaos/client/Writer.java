package io.flotilla.chaos.client;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.serialization.LongSerializer;
import org.jspecify.annotations.Nullable;

/**
 * A producer that sends at a steady rate, and does not wait for answers. At acks=all it is
 * idempotent and retries. At 0 and 1 it never does, since a retry there may write twice.
 */
final class Writer implements Client {
  private static final long TICK_MILLIS = 20;

  /** Each send blocks while the topic is unknown, and a backlog of those must not delay a stop. */
  private static final long LONGEST_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Sends that a stall has put off are made up for, up to this many seconds' worth. */
  private static final int BACKLOG_SECONDS = 5;

  private final Routine routine;
  private final Load load;
  private final Recorder recorder;
  private final Progress progress;
  private final Generator generator;
  private final KafkaProducer<Long, Long> producer;
  private final double sendsPerSecond;
  private final Semaphore window;
  private long lastTickNanos = System.nanoTime();
  private double due;

  Writer(int process, Routine routine) {
    this.routine = routine;
    load = routine.load;
    recorder = routine.recorder;
    progress = routine.progress;
    generator = new Generator(load.seed(), process, load.partitions());
    sendsPerSecond = (double) load.rate() / Load.PRODUCERS;
    window = new Semaphore((int) Math.ceil(sendsPerSecond * BACKLOG_SECONDS));
    boolean safe = load.acks() == Acks.ALL;
    int timeoutMillis = (int) load.requestTimeout().toMillis();
    Map<String, Object> settings = load.clientSettings();
    settings.put(ProducerConfig.ACKS_CONFIG, load.acks().toString());
    settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, safe);
    settings.put(ProducerConfig.RETRIES_CONFIG, safe ? Integer.MAX_VALUE : 0);
    // Once a batch expires, the client may number the others in flight anew, and so write them
    // twice.
    settings.put(
        ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, safe ? Integer.MAX_VALUE : 2 * timeoutMillis);
    settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, timeoutMillis);
    producer = new KafkaProducer<>(settings, new LongSerializer(), new LongSerializer());
  }

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(TICK_MILLIS);
    long now = System.nanoTime();
    double seconds = (now - lastTickNanos) / (double) TimeUnit.SECONDS.toNanos(1);
    lastTickNanos = now;
    due = Math.min(due + seconds * sendsPerSecond, sendsPerSecond * BACKLOG_SECONDS);
    for (; due >= 1 && System.nanoTime() - now < LONGEST_STEP_NANOS && window.tryAcquire(); due--) {
      Event.Send send = generator.nextSend();
      progress.sent(send);
      recorder.record(send);
      producer.send(routine.recordOf(send), (metadata, error) -> ended(send, metadata, error));
    }
  }

  private void ended(Event.Send send, RecordMetadata metadata, @Nullable Exception error) {
    if (error == null) {
      long offset = metadata.hasOffset() ? metadata.offset() : Event.SendOk.NO_OFFSET;
      recorder.record(new Event.SendOk(send.value(), offset));
      progress.acknowledge(send);
    } else {
      recorder.record(outcome(send.value(), error, load.acks()));
    }
    window.release();
  }

  /**
   * A send has failed only if its one attempt got a refusal that promises that nothing was
   * appended. With retries, an earlier attempt may have got through whatever the last one was told.
   */
  static Event outcome(long value, Exception error, Acks acks) {
    boolean refused =
        error instanceof KafkaStorageException || error instanceof NotEnoughReplicasException;
    String name = error.getClass().getSimpleName();
    return refused && acks != Acks.ALL
        ? new Event.SendFail(value, name)
        : new Event.SendInfo(value, name);
  }

  @Override
  public void close() {
    producer.close(load.requestTimeout());
  }
}
