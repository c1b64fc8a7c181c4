package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.TestTopic.ACKS_ALL;
import static io.flotilla.testkit.kafka.TestTopic.ONE_MIB;
import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static io.flotilla.testkit.kafka.TestTopic.batchOfSize;
import static io.flotilla.testkit.kafka.TestTopic.onlyResult;
import static io.flotilla.testkit.kafka.TestTopic.valuesIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** How much a fetch returns, and when. */
class FetchTest {
  @TempDir static Path directory;

  @RegisterExtension
  static final Fleet FLEET = new Fleet(() -> directory, 1, Map.of("fetch.max.bytes", "2000000"));

  private static final int LONG_WAIT_MILLIS = 100_000;
  private static final Duration A_WHILE = Duration.ofMillis(300);

  private final RawClient producer = FLEET.connect(1);
  private final RawClient consumer = FLEET.connect(1);

  @Test
  void waitingFetchWakesOnACommitToAnyOfItsPartitions() {
    TestTopic topic = FLEET.topic(FLEET.newName(), 3, Map.of());
    consumer.send(topic.fetchRequest(0, ONE_MIB, 2, 1, 0).setMaxWaitMs(LONG_WAIT_MILLIS));
    consumer.assertNoReplyFor(A_WHILE);

    topic.append(producer, batchOf("news"));

    assertThat(partitionsIn(consumer.receive(FetchResponseData.class)))
        .flatMap(TestTopic::valuesIn)
        .containsExactly("news");
  }

  @Test
  void fetchWaitsForItsMinimumBytes() {
    TestTopic topic = FLEET.topic();
    consumer.send(
        topic.fetchRequest(0, ONE_MIB, 0).setMinBytes(1_500).setMaxWaitMs(LONG_WAIT_MILLIS));
    topic.append(producer, batchOfSize(1_000));
    consumer.assertNoReplyFor(A_WHILE);

    topic.append(producer, batchOfSize(1_000));

    assertThat(valuesIn(onlyResult(consumer.receive(FetchResponseData.class)))).hasSize(2);
  }

  @Test
  void fetchGivesWhatThereIsWhenItsWaitRunsOut() {
    TestTopic topic = FLEET.topic();
    topic.append(producer, batchOf("little"));
    FetchRequestData request =
        topic.fetchRequest(0, ONE_MIB, 0).setMinBytes(10_000).setMaxWaitMs(300);

    long start = System.nanoTime();
    FetchResponseData reply = consumer.call(request, FetchResponseData.class);

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(290));
    assertThat(valuesIn(onlyResult(reply))).containsExactly("little");
  }

  @Test
  void repliesKeepTheirOrderBehindALongFetch() {
    TestTopic topic = FLEET.topic();
    consumer.send(topic.fetchRequest(0, ONE_MIB, 0).setMaxWaitMs(LONG_WAIT_MILLIS));
    consumer.send(topic.metadataRequest()).send(topic.produceRequest(1, batchOf("second"), 0));
    consumer.assertNoReplyFor(A_WHILE);

    topic.append(producer, batchOf("first"));

    assertThat(valuesIn(onlyResult(consumer.receive(FetchResponseData.class))))
        .containsExactly("first");
    assertThat(consumer.receive(MetadataResponseData.class).topics()).hasSize(1);
    assertThat(onlyResult(consumer.receive(ProduceResponseData.class)).baseOffset()).isEqualTo(1);
  }

  @Test
  void fetchesThatWaitWithAllTheMemoryGiveWayToAnother() {
    TestTopic quiet = FLEET.topic();
    TestTopic busy = FLEET.topic();
    busy.append(producer, batchOf("wanted"));
    FetchRequestData hoard =
        quiet.fetchRequest(0, ONE_MIB, new int[70_000]).setMaxWaitMs(LONG_WAIT_MILLIS);
    RawClient hoarder = FLEET.connect(1).send(hoard);
    hoarder.assertNoReplyFor(A_WHILE);

    FetchRequestData asLarge = busy.fetchRequest(0, ONE_MIB, new int[70_000]);
    assertThat(valuesIn(onlyResult(consumer.call(asLarge, FetchResponseData.class))))
        .containsExactly("wanted");
    assertError(onlyResult(hoarder.receive(FetchResponseData.class)).errorCode(), Errors.NONE);
  }

  @Test
  void onlyTheFirstBatchMayExceedTheLimits() {
    TestTopic topic = FLEET.topic(FLEET.newName(), 2, Map.of());
    MemoryRecords large = batchOfSize(200_000);
    producer.call(topic.produceRequest(ACKS_ALL, large, 0, 1), ProduceResponseData.class);
    FetchRequestData request =
        topic.fetchRequest(0, 10, 0, 1).setMaxBytes(10).setMaxWaitMs(LONG_WAIT_MILLIS);

    assertThat(partitionsIn(consumer.call(request, FetchResponseData.class)))
        .map(it -> it.records().sizeInBytes())
        .containsExactly(large.sizeInBytes(), 0);
  }

  @Test
  void partitionLimitAndNodeLimitEachCutAFetchShort() {
    TestTopic topic = FLEET.topic();
    for (int i = 0; i < 6; i++) {
      topic.append(producer, batchOfSize(450_000));
    }

    assertThat(valuesIn(topic.fetch(consumer, 0))).hasSizeBetween(1, 2);
    assertThat(
            valuesIn(
                onlyResult(
                    consumer.call(
                        topic.fetchRequest(0, Integer.MAX_VALUE, 0), FetchResponseData.class))))
        .hasSizeBetween(1, 4);
  }

  @Test
  void eachOfAThousandFullPartitionsGetsItsTurnWithinTheLimit() {
    int[] all = IntStream.range(0, 1_000).toArray();
    TestTopic topic = FLEET.topic(FLEET.newName(), all.length, Map.of());
    MemoryRecords batch = batchOfSize(1_000);
    producer.call(topic.produceRequest(ACKS_ALL, batch, all), ProduceResponseData.class);
    int maxBytes = 100 * batch.sizeInBytes() + 500;
    FetchRequestData alwaysTheSame = topic.fetchRequest(0, ONE_MIB, all).setMaxBytes(maxBytes);

    Set<Integer> served = new HashSet<>();
    for (int round = 0; round < 10; round++) {
      List<PartitionData> partitions =
          partitionsIn(consumer.call(alwaysTheSame, FetchResponseData.class));
      assertThat(partitions.stream().mapToInt(it -> it.records().sizeInBytes()).sum())
          .isLessThanOrEqualTo(maxBytes);
      partitions.stream()
          .filter(it -> it.records().sizeInBytes() > 0)
          .forEach(it -> served.add(it.partitionIndex()));
    }

    assertThat(served).hasSize(all.length);
    delete(topic);
  }

  @Test
  void sessionRepeatsNothingAndStillReportsEveryCommit() {
    TestTopic topic = FLEET.topic(FLEET.newName(), 3, Map.of());
    FetchResponseData full =
        consumer.call(
            topic.fetchRequest(0, ONE_MIB, 0, 1, 2).setSessionEpoch(0), FetchResponseData.class);
    assertThat(partitionsIn(full)).hasSize(3);
    FetchRequestData unchanged =
        new FetchRequestData().setSessionId(full.sessionId()).setMinBytes(1);

    assertThat(consumer.call(unchanged.setSessionEpoch(1), FetchResponseData.class).responses())
        .isEmpty();

    consumer.send(unchanged.setSessionEpoch(2).setMaxWaitMs(LONG_WAIT_MILLIS));
    topic.append(producer, batchOf("news"));
    assertThat(partitionsIn(consumer.receive(FetchResponseData.class)))
        .extracting(
            it -> it.partitionIndex(),
            it -> it.highWatermark(),
            it -> it.lastStableOffset(),
            TestTopic::valuesIn)
        .containsExactly(tuple(0, 1L, 1L, List.of("news")));

    assertError(
        consumer.call(unchanged, FetchResponseData.class).errorCode(),
        Errors.INVALID_FETCH_SESSION_EPOCH);
  }

  @Test
  void offsetOutsideTheLogIsRefusedAtOnce() {
    TestTopic topic = FLEET.topic();
    for (long offset : new long[] {-1, 1, Long.MAX_VALUE}) {
      FetchRequestData request =
          topic.fetchRequest(offset, ONE_MIB, 0).setMaxWaitMs(LONG_WAIT_MILLIS);

      PartitionData refused = onlyResult(consumer.call(request, FetchResponseData.class));

      assertError(refused.errorCode(), Errors.OFFSET_OUT_OF_RANGE);
      assertThat(
              List.of(
                  refused.highWatermark(), refused.lastStableOffset(), refused.logStartOffset()))
          .containsOnly(-1L);
    }
  }

  @Test
  void deletionWakesAFetchAndTheOldIdIsRefusedAfterTheNameIsReused() {
    TestTopic old = FLEET.topic();
    consumer.send(old.fetchRequest(0, ONE_MIB, 0).setMaxWaitMs(LONG_WAIT_MILLIS));
    consumer.assertNoReplyFor(A_WHILE);

    delete(old);
    assertThat(onlyResult(consumer.receive(FetchResponseData.class)).errorCode()).isNotZero();
    TestTopic reused = FLEET.topic(old.name(), 1, Map.of());
    reused.append(producer, batchOf("new"));

    assertError(old.fetch(consumer, 0).errorCode(), Errors.UNKNOWN_TOPIC_ID);
    assertError(old.produce(producer, 1, batchOf("stale")).errorCode(), Errors.UNKNOWN_TOPIC_ID);
    assertThat(valuesIn(reused.fetch(consumer, 0))).containsExactly("new");
    FetchResponseData byName =
        consumer.call(old.fetchRequest(0, ONE_MIB, 0), 12, FetchResponseData.class);
    assertThat(valuesIn(onlyResult(byName))).containsExactly("new");
  }

  private void delete(TestTopic topic) {
    DeleteTopicsRequestData request =
        new DeleteTopicsRequestData().setTimeoutMs(20_000).setTopicNames(List.of(topic.name()));
    assertError(
        producer
            .call(request, 5, DeleteTopicsResponseData.class)
            .responses()
            .find(topic.name())
            .errorCode(),
        Errors.NONE);
  }

  private static List<PartitionData> partitionsIn(FetchResponseData reply) {
    return reply.responses().stream().flatMap(topic -> topic.partitions().stream()).toList();
  }
}
