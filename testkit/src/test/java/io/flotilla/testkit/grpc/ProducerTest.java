package io.flotilla.testkit.grpc;

import static io.flotilla.testkit.grpc.Stories.create;
import static io.flotilla.testkit.grpc.Stories.eventually;
import static io.flotilla.testkit.grpc.Stories.failureOf;
import static io.flotilla.testkit.grpc.Stories.leaderOf;
import static io.flotilla.testkit.grpc.Stories.numbers;
import static io.flotilla.testkit.grpc.Stories.readAll;
import static io.flotilla.testkit.grpc.Stories.take;
import static io.flotilla.testkit.grpc.Stories.texts;
import static io.flotilla.testkit.grpc.Stories.threeNodes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.client.Acks;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.NewRecord;
import io.flotilla.client.NewTopic;
import io.flotilla.client.Place;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.Receipt;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import io.flotilla.testkit.EmbeddedCluster;
import io.flotilla.testkit.FlotillaExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProducerTest {
  @RegisterExtension static final FlotillaExtension FLOTILLA = threeNodes();

  @ParameterizedTest
  @EnumSource
  void closingDeliversEverythingInOrder(Acks acks, FlotillaClient client) {
    TopicPartition partition = new TopicPartition("created-by-" + acks, 0);
    List<CompletableFuture<Receipt>> receipts;
    try (Producer producer =
        client.producer(
            ProducerOptions.defaults()
                .withAcks(acks)
                .withBatchBytes(500)
                .withMemoryBytes(20_000))) {
      receipts =
          numbers(0, 3_000).stream()
              .map(it -> producer.sendAsync(NewRecord.of(partition.topic(), it)))
              .toList();
    }

    assertThat(receipts.get(2_999))
        .isCompletedWithValue(new Receipt(partition, acks == Acks.NONE ? -1 : 2_999));
    eventually()
        .untilAsserted(
            () -> assertThat(texts(readAll(client, partition))).isEqualTo(numbers(0, 3_000)));
  }

  @Test
  void retriesAcrossCrashesNeitherLoseNorRepeatNorReorder(
      FlotillaClient client, EmbeddedCluster cluster) {
    TopicPartition partition = create(client, "failover", 1).get(0);
    Producer producer =
        client.producer(ProducerOptions.defaults().withBatchBytes(300).withMemoryBytes(50_000));
    Consumer consumer = client.consumer(ConsumerOptions.alone());
    consumer.assign(List.of(partition));
    AtomicBoolean enough = new AtomicBoolean();
    CompletableFuture<List<CompletableFuture<Receipt>>> sending =
        CompletableFuture.supplyAsync(
            () ->
                IntStream.iterate(0, i -> !enough.get(), i -> i + 1)
                    .mapToObj(
                        i -> producer.sendAsync(NewRecord.of("failover", Integer.toString(i))))
                    .toList(),
            task -> new Thread(task).start());
    List<StoredRecord> read = new ArrayList<>();
    for (int round = 0; round < 2; round++) {
      read.addAll(take(consumer, 2_000));
      int leader = leaderOf(client, partition);
      cluster.halt(leader);
      eventually().until(() -> leaderOf(client, partition) != leader);
      cluster.start(leader);
      eventually()
          .until(() -> client.admin().topic("failover").partitions().get(0).inSync().size() == 3);
    }
    enough.set(true);

    List<Long> offsets = sending.join().stream().map(it -> it.join().offset()).toList();
    assertThat(offsets).isEqualTo(LongStream.range(0, offsets.size()).boxed().toList());
    read.addAll(take(consumer, offsets.size() - read.size()));
    assertThat(texts(read)).isEqualTo(numbers(0, offsets.size()));
    assertThat(client.admin().offsets("failover", Place.end()))
        .containsEntry(partition, (long) offsets.size());
  }

  @Test
  void withoutAcknowledgementsASlowProducerStillFindsTheNewLeader(
      FlotillaClient client, EmbeddedCluster cluster) {
    TopicPartition partition = create(client, "blind", 1).get(0);
    Producer producer = client.producer(ProducerOptions.defaults().withAcks(Acks.NONE));
    producer.send(NewRecord.of("blind", "before"));
    cluster.halt(leaderOf(client, partition));

    eventually()
        .pollInterval(Duration.ofMillis(100))
        .untilAsserted(
            () -> {
              producer.send(NewRecord.of("blind", "after"));
              assertThat(texts(readAll(client, partition))).contains("after");
            });
  }

  @Test
  void aRecordAboveFourMegabytesGetsThroughOnceItsTopicAllowsIt(FlotillaClient client) {
    TopicPartition partition = create(client, "large", 1).get(0);
    byte[] value = new byte[9 << 20];
    new Random(1).nextBytes(value);
    Producer producer = client.producer();
    producer.send(NewRecord.of("large", "before"));

    FlotillaException refusal = failureOf(() -> producer.send(NewRecord.of("large", value)));
    client.admin().alterSettings("large", Map.of("max.message.bytes", "10000000"), Set.of());
    producer.send(NewRecord.of("large", value));

    assertThat(refusal)
        .hasMessageContaining("max.message.bytes")
        .extracting("reason", "outcomeUnknown")
        .containsExactly(Reason.RECORD_TOO_LARGE, false);
    assertThat(readAll(client, partition))
        .extracting(StoredRecord::value)
        .containsExactly("before".getBytes(UTF_8), value);
  }

  @Test
  void aRecordThatTooFewReplicasCanTakeIsKnownToBeRefused(
      FlotillaClient client, EmbeddedCluster cluster) {
    TopicPartition partition =
        client
            .admin()
            .createTopic(NewTopic.named("strict").withSetting("min.insync.replicas", "3"))
            .partitionIds()
            .get(0);
    Producer producer =
        client.producer(ProducerOptions.defaults().withDeliveryTimeout(Duration.ofMillis(700)));
    cluster.halt(leaderOf(client, partition) % 3 + 1);
    eventually()
        .until(() -> client.admin().topic("strict").partitions().get(0).inSync().size() == 2);

    // A request that is under way when the time runs out leaves that one record in doubt.
    FlotillaException refusal =
        eventually()
            .until(
                () -> failureOf(() -> producer.send(NewRecord.of("strict", "no"))),
                it -> !it.isOutcomeUnknown());

    assertThat(refusal.reason()).isEqualTo(Reason.NOT_ENOUGH_REPLICAS);
    assertThat(refusal.isRetriable()).isTrue();
    assertThat(readAll(client, partition)).isEmpty();
  }

  @Test
  void aProducerGoesOnInATopicThatWasCreatedAnew(FlotillaClient client) {
    TopicPartition partition = create(client, "reborn", 1).get(0);
    Producer producer = client.producer();
    producer.send(NewRecord.of("reborn", "old"));
    client.admin().deleteTopic("reborn");
    create(client, "reborn", 1);

    assertThat(producer.send(NewRecord.of("reborn", "new"))).isEqualTo(new Receipt(partition, 0));
  }

  @Test
  void recordsWithoutAKeySpreadAndAPartitionerDecides(FlotillaClient client) {
    create(client, "spread", 3);
    Producer plain = client.producer();
    Producer last =
        client.producer(ProducerOptions.defaults().withPartitioner((record, count) -> count - 1));

    assertThat(
            IntStream.range(0, 6)
                .map(
                    i ->
                        plain
                            .send(NewRecord.of("spread", new byte[40_000]))
                            .partition()
                            .partition()))
        .contains(0, 1, 2);
    assertThat(last.send(NewRecord.of("spread", "x").withKey("k")).partition().partition())
        .isEqualTo(2);
  }

  @Test
  void whatCannotBeWrittenIsRefusedWithItsCause(FlotillaClient client) {
    client.admin().createTopic(NewTopic.named("table").withSetting("cleanup.policy", "compact"));
    client.admin().committedOffsets("any");
    Producer producer = client.producer(ProducerOptions.defaults().withMemoryBytes(2_000));

    assertThat(
            Stream.of(
                    NewRecord.of("table", "no key"),
                    NewRecord.of("table", "x").withPartition(1),
                    NewRecord.of("bad name", "x"),
                    NewRecord.of("__consumer_offsets", "x"),
                    NewRecord.of("table", new byte[33 << 20]))
                .map(record -> failureOf(() -> producer.send(record))))
        .noneMatch(FlotillaException::isOutcomeUnknown)
        .extracting(FlotillaException::reason)
        .containsExactly(
            Reason.INVALID_RECORD,
            Reason.UNKNOWN_TOPIC,
            Reason.INVALID_REQUEST,
            Reason.INVALID_REQUEST,
            Reason.RECORD_TOO_LARGE);
    assertThat(producer.send(NewRecord.of("table", new byte[5_000]).withKey("k")).offset())
        .as("a record that is larger than the producer's memory")
        .isZero();
  }

  @Test
  void misuseThrowsAtOnce(FlotillaClient client) {
    Producer producer =
        client.producer(ProducerOptions.defaults().withLinger(Duration.ofSeconds(30)));
    NewRecord record = NewRecord.of("misuse", "x");
    CompletableFuture<Receipt> chained =
        producer.sendAsync(record).thenApply(first -> producer.send(record));
    producer.close();

    assertThatThrownBy(chained::join)
        .cause()
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("network thread");
    assertThatThrownBy(() -> producer.sendAsync(record)).hasMessage("The producer is closed.");
  }
}
