package io.flotilla.chaos.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.Event;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Kafka's producer. At acks=all it is idempotent and retries. At 0 and 1 it never does, since a
 * retry there may write twice.
 */
final class KafkaSink implements Sink {
  private final Load load;
  private final KafkaProducer<byte[], byte[]> producer;

  KafkaSink(Load load) {
    this.load = load;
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
    producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  @Override
  public void send(Event.Send send, Content content, Consumer<Event> onEnd) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(load.topic(), send.key(), content.keyBytes(), content.valueBytes());
    if (!content.tag().isEmpty()) {
      record.headers().add(Content.HEADER, content.tag().getBytes(UTF_8));
    }
    producer.send(
        record,
        (metadata, error) ->
            onEnd.accept(
                error == null
                    ? new Event.SendOk(send.value(), metadata.offset())
                    : outcome(send.value(), error, load.acks())));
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
