package io.flotilla.testkit.grpc;

import static io.flotilla.testkit.grpc.Stories.create;
import static io.flotilla.testkit.grpc.Stories.eventually;
import static io.flotilla.testkit.grpc.Stories.failureOf;
import static io.flotilla.testkit.grpc.Stories.numbers;
import static io.flotilla.testkit.grpc.Stories.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.client.Admin;
import io.flotilla.client.Compression;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.GroupInfo;
import io.flotilla.client.NewRecord;
import io.flotilla.client.NewTopic;
import io.flotilla.client.PartitionLag;
import io.flotilla.client.Place;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.RebalanceListener;
import io.flotilla.client.SettingInfo;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicInfo;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.WorkOptions;
import io.flotilla.client.WorkOptions.Order;
import io.flotilla.client.WorkerPool;
import io.flotilla.testkit.EmbeddedCluster;
import io.flotilla.testkit.FlotillaExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the examples of docs/java-client.md. */
class ExamplesTest {
  @RegisterExtension static final FlotillaExtension FLOTILLA = FlotillaExtension.withNodes(3);

  private final FlotillaClient client = FLOTILLA.client();
  private final String topic = "t" + UUID.randomUUID();
  private final ConsumerOptions manual =
      ConsumerOptions.inGroup(topic).withAutoCommit(false).withMaxPollRecords(2);
  private final List<String> handled = new CopyOnWriteArrayList<>();
  private String crashOnceAt = "";

  @Test
  void everyJavaBlockOfThePageIsInThisFile() throws IOException {
    String source =
        Files.readString(Path.of("src/test/java/io/flotilla/testkit/grpc/ExamplesTest.java"));
    Matcher blocks =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/java-client.md")));

    assertThat(blocks.results().map(it -> it.group(1)))
        .isNotEmpty()
        .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block));
  }

  @Test
  void firstSteps() {
    String address = FLOTILLA.cluster().grpcAddress(2);
    try (FlotillaClient client = FlotillaClient.connect(address);
        Producer producer = client.producer();
        Consumer consumer = client.consumer(ConsumerOptions.inGroup("greeters"))) {
      producer.send(NewRecord.of("greetings", "hello").withKey("ada"));

      consumer.subscribe("greetings");
      for (StoredRecord record : consumer.poll(Duration.ofSeconds(30))) {
        handle(record);
      }
    }

    assertThat(handled).containsExactly("hello");
  }

  @Test
  void producingAndSeeking() {
    List<Long> offsets = new CopyOnWriteArrayList<>();
    ProducerOptions options = ProducerOptions.defaults().withCompression(Compression.ZSTD);
    try (Producer producer = client.producer(options)) {
      NewRecord order = NewRecord.of("orders", "2 teas").withKey("ada").withHeader("via", "web");
      producer.sendAsync(order).thenAccept(receipt -> offsets.add(receipt.offset()));
    }
    TopicPartition partition = new TopicPartition("orders", 0);
    try (Consumer consumer = client.consumer(ConsumerOptions.alone())) {
      consumer.assign(List.of(partition));
      consumer.seek(partition, Place.time(Instant.now().minus(Duration.ofHours(1))));
      consumer.poll(Duration.ofSeconds(30)).forEach(this::handle);
    }

    assertThat(offsets).containsExactly(0L);
    assertThat(handled).containsExactly("2 teas");
  }

  @Test
  void atLeastOnceRepeatsAfterACrash() {
    crashAndRunAgain(
        () -> {
          try (Consumer consumer = client.consumer(manual)) {
            consumer.subscribe(topic);
            while (running()) {
              consumer.poll(Duration.ofSeconds(1)).forEach(this::handle);
              consumer.commit();
            }
          }
        });

    assertThat(handled).containsExactly("0", "1", "2", "2", "3", "4");
  }

  @Test
  void atMostOnceSkipsAfterACrash() {
    crashAndRunAgain(
        () -> {
          try (Consumer consumer = client.consumer(manual)) {
            consumer.subscribe(topic);
            while (running()) {
              List<StoredRecord> records = consumer.poll(Duration.ofSeconds(1));
              consumer.commit();
              records.forEach(this::handle);
            }
          }
        });

    assertThat(handled).containsExactly("0", "1", "2", "4");
  }

  @Test
  void offsetsInOnesOwnStoreNeitherRepeatNorSkip() {
    Store store = new Store();
    crashAndRunAgain(
        () -> {
          try (Consumer consumer = client.consumer(manual)) {
            consumer.subscribe(
                List.of(topic),
                new RebalanceListener() {
                  @Override
                  public void onAssigned(Set<TopicPartition> partitions) {
                    partitions.forEach(it -> consumer.seek(it, Place.offset(store.nextOffset(it))));
                  }
                });
            while (running()) {
              for (StoredRecord record : consumer.poll(Duration.ofSeconds(1))) {
                store.saveWithOffset(record, record.offset() + 1);
              }
            }
          }
        });

    assertThat(handled).isEqualTo(numbers(0, 5));
  }

  @Test
  void aPoolCommitsWhatItFinished() {
    write(client, create(client, topic, 1), 0, 5);
    WorkOptions options = WorkOptions.inGroup("mailers").withWorkers(16).withOrder(Order.KEY);
    try (WorkerPool pool = client.process(List.of(topic), options, this::handle)) {
      awaitShutdown();
    }

    assertThat(handled).containsExactlyInAnyOrderElementsOf(numbers(0, 5));
    assertThat(client.admin().committedOffsets("mailers").values()).containsExactly(5L);
  }

  @Test
  void administration() {
    Admin admin = client.admin();
    admin.createTopic(NewTopic.named("audit").withPartitions(2).withSetting("retention.ms", "-1"));
    admin.resetOffsets("auditors", admin.offsets("audit", Place.end()));
    List<PartitionLag> lag = admin.lag("auditors");

    assertThat(lag).extracting(it -> it.committedOffset().getAsLong()).containsExactly(0L, 0L);
    assertThat(admin.topicSettings("audit"))
        .contains(new SettingInfo("retention.ms", Optional.of("-1"), SettingInfo.Source.TOPIC));
    assertThat(admin.nodeSettings(3))
        .contains(new SettingInfo("node.id", Optional.of("3"), SettingInfo.Source.NODE));
    assertThat(admin.addPartitions("audit", 3).partitions()).hasSize(3);
    assertThat(admin.topics()).extracting(TopicInfo::name).contains("audit").isSorted();
    admin.deleteOffsets("auditors", List.of(new TopicPartition("audit", 0)));
    assertThat(admin.committedOffsets("auditors")).containsOnlyKeys(new TopicPartition("audit", 1));
    assertThat(admin.groups())
        .contains(new GroupInfo("auditors", GroupInfo.State.EMPTY, GroupInfo.Protocol.CLASSIC));
    admin.deleteGroup("auditors");
    assertThat(failureOf(() -> admin.group("auditors")).reason())
        .isEqualTo(FlotillaException.Reason.UNKNOWN_GROUP);
  }

  @Test
  void aRecordSurvivesACrash(FlotillaClient client, EmbeddedCluster cluster) {
    Producer producer = client.producer();
    producer.send(NewRecord.of("events", "before"));

    cluster.halt(1);

    assertThat(producer.send(NewRecord.of("events", "after")).offset()).isEqualTo(1);
  }

  private void crashAndRunAgain(Runnable application) {
    write(client, create(client, topic, 1), 0, 5);
    crashOnceAt = "3";
    assertThatThrownBy(application::run).hasMessage("crash");
    application.run();
  }

  private void handle(StoredRecord record) {
    if (crashOnceAt.equals(record.text())) {
      crashOnceAt = "";
      throw new IllegalStateException("crash");
    }
    handled.add(record.text());
  }

  private boolean running() {
    return !handled.contains("4");
  }

  private void awaitShutdown() {
    eventually().until(() -> handled.size() == 5);
  }

  private final class Store {
    private final Map<TopicPartition, Long> offsets = new HashMap<>();

    long nextOffset(TopicPartition partition) {
      return offsets.getOrDefault(partition, 0L);
    }

    void saveWithOffset(StoredRecord record, long nextOffset) {
      handle(record);
      offsets.put(record.partition(), nextOffset);
    }
  }
}
