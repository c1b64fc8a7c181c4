import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Given an address and a new topic, Kafka's own client writes to a partition on each node the
 * address that it was told for that node. Then it reads them back in a group, and prints them.
 */
public final class KafkaRoundTrip {
  private KafkaRoundTrip() {}

  public static void main(String[] args) throws Exception {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", args[0], "group.id", args[1], "auto.offset.reset", "earliest");
    String topic = args[1];
    try (Admin admin = Admin.create(settings);
        var producer =
            new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        var consumer =
            new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      int nodes = admin.describeCluster().nodes().get().size();
      admin.createTopics(List.of(new NewTopic(topic, nodes, (short) 1))).all().get();
      for (var partition : producer.partitionsFor(topic)) {
        var node = partition.replicas()[0];
        String address = node.host() + ":" + node.port();
        producer.send(new ProducerRecord<>(topic, partition.partition(), null, address)).get();
      }
      consumer.subscribe(List.of(topic));
      for (int read = 0; read < nodes; ) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          System.out.println(record.value());
          read++;
        }
      }
    }
  }
}
