package io.flotilla.testkit.grpc;

import static io.flotilla.testkit.grpc.Stories.MOMENT;
import static io.flotilla.testkit.grpc.Stories.create;
import static io.flotilla.testkit.grpc.Stories.eventually;
import static io.flotilla.testkit.grpc.Stories.failureOf;
import static io.flotilla.testkit.grpc.Stories.numbers;
import static io.flotilla.testkit.grpc.Stories.take;
import static io.flotilla.testkit.grpc.Stories.texts;
import static io.flotilla.testkit.grpc.Stories.threeNodes;
import static io.flotilla.testkit.grpc.Stories.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.flotilla.client.ClientOptions;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.NewRecord;
import io.flotilla.client.PartitionLag;
import io.flotilla.client.Place;
import io.flotilla.client.Producer;
import io.flotilla.client.RebalanceListener;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.WorkOptions;
import io.flotilla.client.WorkerPool;
import io.flotilla.testkit.EmbeddedCluster;
import io.flotilla.testkit.FlotillaExtension;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ConsumerTest {
  @RegisterExtension static final FlotillaExtension FLOTILLA = threeNodes();

  @Test
  void seeksToAnOffsetATimeAndEitherEnd(FlotillaClient client) {
    TopicPartition partition = create(client, "seek", 1).get(0);
    try (Producer producer = client.producer()) {
      for (int i = 0; i < 5; i++) {
        producer.sendAsync(
            NewRecord.of("seek", Integer.toString(i))
                .withTimestamp(Instant.ofEpochSecond(10L * i)));
      }
    }
    Consumer consumer =
        client.consumer(ConsumerOptions.alone().withStart(Place.end()).withMaxPollRecords(1));
    consumer.assign(List.of(partition));
    assertThat(consumer.position(partition)).isEqualTo(5);
    assertThat(consumer.poll(MOMENT)).isEmpty();

    consumer.seek(partition, Place.offset(3));
    assertThat(texts(take(consumer, 1))).containsExactly("3");
    consumer.seek(partition, Place.time(Instant.ofEpochSecond(11)));
    assertThat(texts(take(consumer, 1))).containsExactly("2");
    consumer.seek(partition, Place.beginning());
    assertThat(texts(take(consumer, 1))).containsExactly("0");
    consumer.seek(partition, Place.time(Instant.ofEpochSecond(41)));
    assertThat(consumer.position(partition)).isEqualTo(5);
  }

  @Test
  void commitsThatQueueUpInAnOutageDoNotEachTakeATimeout(@TempDir Path directory) {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(directory, 1, Map.of());
        FlotillaClient client =
            FlotillaClient.connect(
                ClientOptions.of(cluster.grpcBootstrap()).withCallTimeout(Duration.ofSeconds(2)))) {
      List<TopicPartition> partitions = create(client, "outage", 1);
      Consumer consumer = client.consumer(ConsumerOptions.inGroup("outage"));
      consumer.assign(partitions);
      assertThat(consumer.position(partitions.get(0))).isZero();
      cluster.stop(1);

      List<CompletableFuture<Void>> commits =
          Stream.generate(consumer::commitAsync).limit(100).toList();

      assertThat(commits.get(99)).failsWithin(Duration.ofSeconds(30));
    }
  }

  @Test
  void aPausedPartitionWaitsWhileTheOthersGoOn(FlotillaClient client) {
    List<TopicPartition> partitions = create(client, "pause", 2);
    write(client, partitions, 0, 3);
    Consumer consumer = client.consumer(ConsumerOptions.alone());
    consumer.assign(partitions);
    consumer.pause(partitions.subList(0, 1));

    assertThat(take(consumer, 3))
        .extracting(StoredRecord::partition)
        .containsOnly(partitions.get(1));
    assertThat(consumer.poll(MOMENT)).isEmpty();
    consumer.resume(partitions);
    assertThat(take(consumer, 3))
        .extracting(StoredRecord::partition)
        .containsOnly(partitions.get(0));
  }

  @Test
  void deletedRecordsAreSkippedOrReportedAsChosen(FlotillaClient client) {
    List<TopicPartition> partitions = create(client, "trimmed", 1);
    write(client, partitions, 0, 5);
    assertThat(client.admin().deleteRecords(partitions.get(0), 3)).isEqualTo(3);
    ConsumerOptions fromZero = ConsumerOptions.alone().withStart(Place.offset(0));
    Consumer skips = client.consumer(fromZero);
    Consumer strict = client.consumer(fromZero.withSkipDeleted(false));
    skips.assign(partitions);
    strict.assign(partitions);

    assertThat(texts(take(skips, 2))).containsExactly("3", "4");
    FlotillaException deleted = failureOf(() -> take(strict, 1));
    assertThat(deleted.reason()).isEqualTo(Reason.OFFSET_OUT_OF_RANGE);
    assertThat(deleted.partition()).contains(partitions.get(0));
    skips.seek(partitions.get(0), Place.offset(6));
    assertThat(failureOf(() -> take(skips, 1)))
        .hasMessage("Offset 6 is past the end of trimmed-0: seek to another.");
  }

  @Test
  void aPositionIsNotCarriedIntoANewTopicOfTheSameName(FlotillaClient client) {
    List<TopicPartition> partitions = create(client, "again", 1);
    write(client, partitions, 0, 2);
    Consumer assigned = client.consumer(ConsumerOptions.alone());
    Consumer subscriber = client.consumer(ConsumerOptions.inGroup("again"));
    assigned.assign(partitions);
    subscriber.subscribe("again");
    take(assigned, 2);
    take(subscriber, 2);

    client.admin().deleteTopic("again");
    write(client, create(client, "again", 1), 10, 15);

    assertThat(failureOf(() -> take(assigned, 1)).reason()).isEqualTo(Reason.UNKNOWN_TOPIC);
    assertThat(texts(take(subscriber, 5))).isEqualTo(numbers(10, 15));
  }

  @Test
  void aPartitionMovesToANewMemberWithItsOffset(FlotillaClient client) {
    List<TopicPartition> partitions = create(client, "shared", 2);
    write(client, partitions, 0, 3);
    List<String> events = new ArrayList<>();
    Consumer first = member(client, ConsumerOptions.inGroup("pair"), "shared", "first", events);
    take(first, 6);
    Consumer second = member(client, ConsumerOptions.inGroup("pair"), "shared", "second", events);
    eventually()
        .until(
            () -> {
              assertThat(first.poll(MOMENT)).isEmpty();
              assertThat(second.poll(MOMENT)).isEmpty();
              return !second.assignment().isEmpty();
            });
    write(client, partitions, 3, 5);

    assertThat(events).containsExactly("first gets 2", "first gives up 1", "second gets 1");
    assertThat(texts(take(first, 2))).isEqualTo(numbers(3, 5));
    assertThat(texts(take(second, 2))).isEqualTo(numbers(3, 5));
    assertThat(client.admin().group("pair").members()).hasSize(2);
    assertThat(
            failureOf(() -> client.admin().resetOffsets("pair", Map.of(partitions.get(0), 0L)))
                .reason())
        .isEqualTo(Reason.GROUP_IN_USE);
  }

  @Test
  void aMemberThatStopsPollingLosesItsPartitionsAndCannotCommit(FlotillaClient client) {
    write(client, create(client, "slow", 1), 0, 2);
    List<String> events = new ArrayList<>();
    Consumer consumer =
        member(
            client,
            ConsumerOptions.inGroup("slow").withMaxPollInterval(Duration.ofMillis(500)),
            "slow",
            "it",
            events);
    take(consumer, 2);
    eventually().until(() -> client.admin().group("slow").members().isEmpty());

    assertThat(failureOf(consumer::commit).reason()).isEqualTo(Reason.MEMBER_FENCED);
    assertThat(texts(take(consumer, 2))).isEqualTo(numbers(0, 2));
    assertThat(events).containsExactly("it gets 1", "it loses 1", "it gets 1");
  }

  @Test
  void aMemberOutlivesItsCoordinatorAndItsCommitsKeepTheirOrder(
      FlotillaClient client, EmbeddedCluster cluster) {
    TopicPartition partition = create(client, "lasting", 1).get(0);
    write(client, List.of(partition), 0, 9);
    List<String> events = new ArrayList<>();
    Consumer consumer =
        member(
            client,
            ConsumerOptions.inGroup("lasting").withAutoCommit(false),
            "lasting",
            "it",
            events);
    take(consumer, 9);

    cluster.halt(client.admin().group("lasting").coordinator());
    LongStream.range(0, 7).forEach(offset -> consumer.commitAsync(Map.of(partition, offset)));
    consumer.commit(Map.of(partition, 7L));

    PartitionLag row =
        eventually().until(() -> client.admin().lag("lasting").get(0), it -> it.lag().isPresent());
    assertThat(row.committedOffset()).hasValue(7);
    assertThat(row.lag().orElseThrow().records()).isEqualTo(2);
    assertThat(row.owner().orElseThrow().clientId()).isEqualTo("flotilla-java");
    assertThat(events).containsExactly("it gets 1");
  }

  @Test
  void aPoolKeepsEachKeyInOrderAndCommitsNothingPastAFailure(FlotillaClient client) {
    TopicPartition partition = create(client, "jobs", 1).get(0);
    try (Producer producer = client.producer()) {
      IntStream.range(0, 300)
          .forEach(i -> producer.sendAsync(NewRecord.of("jobs", "").withKey("key" + i % 3)));
    }
    Map<String, List<Long>> done = new ConcurrentHashMap<>();
    CountDownLatch othersDone = new CountDownLatch(200);
    WorkerPool pool =
        client.process(
            List.of("jobs"),
            WorkOptions.inGroup("pool").withOrder(WorkOptions.Order.KEY).withMaxBacklog(100),
            record -> {
              if (record.offset() == 30) {
                othersDone.await();
                throw new IOException("boom");
              }
              done.computeIfAbsent(record.keyText(), key -> new ArrayList<>()).add(record.offset());
              if (record.offset() % 3 != 0) {
                othersDone.countDown();
              }
            });

    assertThatThrownBy(pool.stopped()::join).hasRootCauseMessage("boom");
    assertThat(done.values())
        .allSatisfy(offsets -> assertThat(offsets).isSorted())
        .extracting(List::size)
        .containsExactlyInAnyOrder(10, 100, 100);
    assertThat(client.admin().committedOffsets("pool")).containsExactly(entry(partition, 30L));
  }

  @Test
  void aPoolThatStartsAtTheEndMissesNothingThatComesWhileItIsAway(FlotillaClient client) {
    List<TopicPartition> partitions = create(client, "late", 2);
    write(client, partitions, 0, 3);
    WorkOptions options =
        WorkOptions.of(ConsumerOptions.inGroup("latecomers").withStart(Place.end()));
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    WorkerPool first = client.process(List.of("late"), options, it -> handled.add(it.text()));
    eventually().until(() -> client.admin().committedOffsets("latecomers").size() == 2);
    first.close();

    write(client, partitions, 3, 4);
    client.process(List.of("late"), options, it -> handled.add(it.text()));

    eventually().untilAsserted(() -> assertThat(handled).containsExactly("3", "3"));
  }

  @Test
  void misuseThrowsAtOnceAndAWakeUpEndsAPoll(FlotillaClient client) {
    List<TopicPartition> partitions = create(client, "quiet", 1);
    Consumer consumer = client.consumer(ConsumerOptions.alone());
    assertThatThrownBy(() -> consumer.poll(MOMENT)).hasMessageContaining("before polling");
    assertThatThrownBy(() -> consumer.subscribe("quiet")).hasMessageContaining("in a group");
    assertThatThrownBy(consumer::commit).hasMessageContaining("name of a group");
    assertThatThrownBy(() -> consumer.position(partitions.get(0)))
        .hasMessageContaining("not assigned");
    consumer.assign(partitions);

    Thread poller = new Thread(() -> consumer.poll(Duration.ofDays(1_000_000)));
    poller.start();
    eventually().until(() -> poller.getState() == Thread.State.TIMED_WAITING);
    assertThatThrownBy(consumer::assignment).hasMessageContaining("one thread at a time");
    consumer.wakeUp();
    eventually().until(() -> !poller.isAlive());
  }

  private static Consumer member(
      FlotillaClient client,
      ConsumerOptions options,
      String topic,
      String name,
      List<String> events) {
    Consumer consumer = client.consumer(options);
    consumer.subscribe(
        List.of(topic),
        new RebalanceListener() {
          @Override
          public void onAssigned(Set<TopicPartition> partitions) {
            events.add(name + " gets " + partitions.size());
          }

          @Override
          public void onRevoked(Set<TopicPartition> partitions) {
            events.add(name + " gives up " + partitions.size());
          }

          @Override
          public void onLost(Set<TopicPartition> partitions) {
            events.add(name + " loses " + partitions.size());
          }
        });
    return consumer;
  }
}
