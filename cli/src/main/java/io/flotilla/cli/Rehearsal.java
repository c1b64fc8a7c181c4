package io.flotilla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.cli.console.StopSignal;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.local.ScratchCluster;
import io.flotilla.node.Node;
import io.flotilla.node.launch.LocalCluster;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Runs the common commands, and Kafka's clients, against three nodes in this JVM. The launcher's
 * {@code warm-up} does that to learn which classes they load, and archives those, so that neither a
 * node nor a command need spend its start on loading them.
 */
final class Rehearsal {
  private static final String TOPIC = "rehearsal";
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final List<String> COMMANDS =
      List.of(
          "topic create another",
          "topic list",
          "topic describe rehearsal -o json",
          "produce rehearsal",
          "consume rehearsal --to-end --group cast -o json",
          "group describe cast",
          "cluster status");

  /** So that it also runs where the temporary directory is small. */
  private static final Map<String, String> LITTLE_DISK =
      Map.of("FLOTILLA_JOURNAL_FILE_BYTES", "1048576", "FLOTILLA_DISK_RESERVED_BYTES", "0");

  private Rehearsal() {}

  public static void main(String[] args) throws ExecutionException, InterruptedException {
    int status = run("node start --help") | run("local up --help");
    List<Node> nodes = new ArrayList<>();
    try (ScratchCluster scratch = new ScratchCluster(3)) {
      LocalCluster cluster = scratch.cluster();
      try {
        cluster.nodeIds().forEach(id -> nodes.add(Node.start(cluster.settings(id, LITTLE_DISK))));
        nodes.forEach(it -> it.serving().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join());
        useKafkaClients(cluster.address(1));
        for (String command : COMMANDS) {
          status |= run(command + " -b " + scratch.bootstrap());
        }
      } finally {
        nodes.forEach(Node::halt);
      }
    }
    System.exit(status);
  }

  private static void useKafkaClients(String address)
      throws ExecutionException, InterruptedException {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", address, "group.id", "crew", "auto.offset.reset", "earliest");
    try (KafkaProducer<String, String> producer =
            new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        KafkaConsumer<String, String> consumer =
            new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      producer.send(new ProducerRecord<>(TOPIC, "hello")).get();
      consumer.subscribe(List.of(TOPIC));
      consumer.poll(PATIENCE);
    }
  }

  private static int run(String command) {
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream("hello\n".getBytes(UTF_8)),
            System.out,
            new PrintWriter(System.err, true, UTF_8),
            Map.of(),
            Set.of(),
            new StopSignal());
    return Flotilla.run(terminal, command.split(" ", -1));
  }
}
