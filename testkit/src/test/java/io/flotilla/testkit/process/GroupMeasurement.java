package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.testkit.ProcessCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Prints how fast consumer groups form, commit and settle: on three new nodes, or on any cluster of
 * three or more that {@code -Dbootstrap} names. It runs only when it is named: see CONTRIBUTING.md.
 */
@Timeout(value = 1, unit = TimeUnit.HOURS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GroupMeasurement {
  private static final List<String> PROTOCOLS =
      List.of(System.getProperty("protocols", "classic,consumer").split(","));
  private static final int PASSES = Integer.getInteger("passes", 3);
  private static final int MEMBERS = Integer.getInteger("members", 200);
  private static final int PARTITIONS = Integer.getInteger("partitions", 1_000);
  private static final int GROUPS = Integer.getInteger("groupCount", 1_000);
  private static final Duration WARM_UP = Duration.ofSeconds(Long.getLong("warmUpSeconds", 90));
  private static final Duration COMMIT_PASS = Duration.ofSeconds(3);

  /** Longer than a session, so that a member whose heartbeats go unheard is thrown out. */
  private static final Duration HOLD = Duration.ofSeconds(Long.getLong("holdSeconds", 50));

  private static final List<String> TOPICS = new ArrayList<>();
  private static @Nullable ProcessCluster ownCluster;
  private static String bootstrap;
  private static Admin admin;

  @BeforeAll
  static void connect(@TempDir Path directory) {
    System.setProperty("org.slf4j.simpleLogger.log.org.apache.kafka", "off");
    bootstrap = System.getProperty("bootstrap");
    if (bootstrap == null) {
      ownCluster = ProcessCluster.start(directory, 3, Map.of());
      bootstrap = ownCluster.bootstrap();
    }
    admin = Admin.create(Map.of("bootstrap.servers", bootstrap));
  }

  @AfterAll
  static void disconnect() throws Exception {
    admin.deleteTopics(TOPICS).all().get();
    admin.close();
    if (ownCluster != null) {
      ownCluster.close();
    }
  }

  /** It comes first, so that on a new cluster its first group also creates the offsets topic. */
  @Test
  @Order(1)
  void firstRecord() throws Exception {
    String topic = newTopic(3);
    // A read outside any group loads the client's classes, and leaves the coordinator untouched.
    for (String protocol : PROTOCOLS) {
      try (Consumer<String, String> reader = consumer(Map.of("group.protocol", protocol))) {
        reader.assign(List.of(new TopicPartition(topic, 0)));
        assertThat(reader.poll(Duration.ofMinutes(1))).isNotEmpty();
      }
    }
    for (String protocol : PROTOCOLS) {
      List<Long> millis = new ArrayList<>();
      for (int pass = 0; pass <= PASSES; pass++) {
        try (Consumer<String, String> member = member(newName(), protocol)) {
          long start = System.nanoTime();
          member.subscribe(List.of(topic));
          assertThat(member.poll(Duration.ofMinutes(1))).isNotEmpty();
          millis.add(millisSince(start));
        }
      }
      System.out.printf("first record, %s: %s ms%n", protocol, millis);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 1})
  @Order(2)
  void commits(int count) throws Exception {
    TopicPartition partition = new TopicPartition(newTopic(1), 0);
    try (Committers committers =
        new Committers(
            Stream.generate(() -> member(newName(), "classic")).limit(count).toList(), partition)) {
      committers.commitsPerSecond(WARM_UP);
      List<Long> rates = new ArrayList<>();
      for (int pass = 0; pass < PASSES; pass++) {
        rates.add(committers.commitsPerSecond(COMMIT_PASS));
      }
      System.out.printf("commits, %d at a time: %s a second%n", count, rates);
    }
  }

  @Test
  @Order(3)
  void settling() throws Exception {
    String topic = newTopic(PARTITIONS);
    for (int pass = 0; pass < PASSES; pass++) {
      for (String protocol : PROTOCOLS) {
        settle(topic, protocol);
      }
    }
  }

  private static void settle(String topic, String protocol) throws Exception {
    String group = newName();
    var consumers = Stream.generate(() -> member(group, protocol)).limit(MEMBERS).toList();
    try (Members members = new Members(topic)) {
      long start = System.nanoTime();
      consumers.forEach(members::join);
      members.awaitEvenShares(PARTITIONS);
      long formed = millisSince(start);
      start = System.nanoTime();
      members.dismissOne();
      members.awaitEvenShares(PARTITIONS);
      System.out.printf(
          "%d members on %d partitions, %s: settled in %d ms, and in %d ms after one left%n",
          MEMBERS, PARTITIONS, protocol, formed, millisSince(start));
    }
  }

  /** Each group has one member, which commits every 5 s. The groups take the protocols in turn. */
  @Test
  @Order(4)
  void manyGroups() throws Exception {
    String topic = newTopic(1);
    List<String> groups = IntStream.range(0, GROUPS).mapToObj(i -> topic + "-" + i).toList();
    try (Members members = new Members(topic)) {
      long start = System.nanoTime();
      for (int i = 0; i < GROUPS; i++) {
        members.join(drowsyMember(groups.get(i), PROTOCOLS.get(i % PROTOCOLS.size())));
      }
      members.awaitAllBusy();
      System.out.printf("%d groups: started in %d ms%n", GROUPS, millisSince(start));
      int before = members.changes();
      await()
          .during(HOLD)
          .atMost(HOLD.plusSeconds(10))
          .untilAsserted(() -> assertThat(members.changes()).isEqualTo(before));
      assertThat(admin.listGroups().all().get())
          .filteredOn(it -> it.groupId().startsWith(topic))
          .hasSize(GROUPS)
          .allMatch(it -> it.groupState().orElseThrow() == GroupState.STABLE);
      for (String group : groups) {
        assertThat(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get())
            .hasSize(1);
      }
      System.out.printf("%d groups: no rebalance in %d s%n", GROUPS, HOLD.toSeconds());
    }
  }

  /** A topic of three replicas, with a record in each partition. */
  private static String newTopic(int partitions) throws Exception {
    String topic = newName();
    admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 3))).all().get();
    TOPICS.add(topic);
    try (Producer<String, String> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", bootstrap),
            new StringSerializer(),
            new StringSerializer())) {
      var sends =
          IntStream.range(0, partitions)
              .mapToObj(index -> producer.send(new ProducerRecord<>(topic, index, null, "record")))
              .toList();
      for (var send : sends) {
        send.get();
      }
    }
    return topic;
  }

  private static Consumer<String, String> member(String group, String protocol) {
    return consumer(Map.of("group.id", group, "group.protocol", protocol));
  }

  /** An idle consumer's threads wake at every back-off, and a thousand would fill the machine. */
  private static Consumer<String, String> drowsyMember(String group, String protocol) {
    return consumer(
        Map.of("group.id", group, "group.protocol", protocol, "retry.backoff.ms", "1000"));
  }

  private static Consumer<String, String> consumer(Map<String, String> settings) {
    Map<String, Object> all = new HashMap<>(settings);
    all.put("bootstrap.servers", bootstrap);
    all.put("auto.offset.reset", "earliest");
    return new KafkaConsumer<>(all, new StringDeserializer(), new StringDeserializer());
  }

  private static String newName() {
    return "measurement-" + UUID.randomUUID();
  }

  private static long millisSince(long startNanos) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }
}
