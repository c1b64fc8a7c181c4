package io.flotilla.testkit.grpc;

import static io.flotilla.testkit.grpc.Stories.create;
import static io.flotilla.testkit.grpc.Stories.leaderOf;
import static io.flotilla.testkit.grpc.Stories.numbers;
import static io.flotilla.testkit.grpc.Stories.readAll;
import static io.flotilla.testkit.grpc.Stories.take;
import static io.flotilla.testkit.grpc.Stories.texts;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.client.ClientOptions;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Producer;
import io.flotilla.client.Receipt;
import io.flotilla.client.TopicPartition;
import io.flotilla.testkit.ProcessCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node that is stopped by a signal closes no connection, so only its silence gives it away. */
@Tag("compatibility") // It waits out real timeouts, which is too slow for every build.
class FrozenLeaderTest {
  @Test
  void producerAndConsumerMoveOnAndItsWakingRepeatsNothing(@TempDir Path directory) {
    try (ProcessCluster cluster =
            ProcessCluster.start(directory, 3, Map.of("election.timeout.ms", "500"));
        FlotillaClient client =
            FlotillaClient.connect(
                ClientOptions.of(cluster.grpcBootstrap())
                    .withConnectTimeout(Duration.ofMinutes(1)))) {
      TopicPartition partition = create(client, "frozen", 1).get(0);
      Producer producer = client.producer();
      Consumer consumer = client.consumer(ConsumerOptions.alone());
      consumer.assign(List.of(partition));
      producer.send(NewRecord.of("frozen", "0"));
      assertThat(texts(take(consumer, 1))).containsExactly("0");
      int leader = leaderOf(client, partition);

      cluster.pause(leader);
      try {
        List<CompletableFuture<Receipt>> receipts =
            numbers(1, 50).stream()
                .map(it -> producer.sendAsync(NewRecord.of("frozen", it)))
                .toList();

        // Sooner than the pings of the connection would notice.
        assertThat(CompletableFuture.supplyAsync(() -> texts(take(consumer, 49))))
            .succeedsWithin(Duration.ofSeconds(18))
            .isEqualTo(numbers(1, 50));
        assertThat(receipts.get(48).join().offset()).isEqualTo(49);
      } finally {
        cluster.resume(leader);
      }

      producer.send(NewRecord.of("frozen", "50"));
      assertThat(texts(readAll(client, partition))).isEqualTo(numbers(0, 51));
    }
  }
}
