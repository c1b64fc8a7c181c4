package io.flotilla.testkit.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A user of the oldest Java client. It runs in a class loader that has that client and no other, so
 * it calls only what both releases have.
 */
public final class OldestClient implements BiFunction<String, String, List<String>> {
  /** Runs two consumers of one group in turn, and returns the version of each and what it read. */
  @Override
  public List<String> apply(String bootstrap, String topic) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("bootstrap.servers", bootstrap);
    settings.put("group.id", topic);
    settings.put("auto.offset.reset", "earliest");
    settings.put("fetch.max.wait.ms", 20);
    List<String> told = new ArrayList<>();
    for (String value : List.of("first", "second")) {
      try (KafkaProducer<String, String> producer =
          new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
        producer.send(new ProducerRecord<>(topic, value));
      }
      try (KafkaConsumer<String, String> consumer =
          new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
        consumer.subscribe(List.of(topic));
        consumer
            .metrics()
            .forEach(
                (name, metric) -> {
                  if (name.name().equals("version")) {
                    told.add(metric.metricValue().toString());
                  }
                });
        consumer.poll(Duration.ofSeconds(30)).forEach(record -> told.add(record.value()));
      }
    }
    return told;
  }
}
