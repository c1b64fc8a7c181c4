package io.flotilla.cli;

import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** The stock Java client, pointed at one address. */
record Client(String address) {
  /** Writes one record at acks=all, and returns its offset. */
  long write() throws Exception {
    Map<String, Object> config = Map.of("bootstrap.servers", address);
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      return producer.send(new ProducerRecord<>("greetings", 0, null, "hello")).get().offset();
    }
  }

  Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", address));
  }
}
