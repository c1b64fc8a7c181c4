package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

/** Applications that read in groups with the stock Java client, in both protocols. */
class GroupStoriesTest {
  private static final List<String> PROTOCOLS = List.of("classic", "consumer");

  @TempDir static Path directory;
  @RegisterExtension static final Fleet FLEET = new Fleet(() -> directory, 3, Reader.BRISK_NODE);

  private final Admin admin = Admin.create(FLEET.clientSettings(Map.of("retry.backoff.ms", 20)));
  private final KafkaProducer<String, String> producer =
      new KafkaProducer<>(
          FLEET.clientSettings(Map.of("partitioner.class", ByNumber.class, "linger.ms", 0)),
          new StringSerializer(),
          new StringSerializer());
  private final List<Reader> started = new ArrayList<>();

  /** Takes the key for a number. */
  public static final class ByNumber implements Partitioner {
    @Override
    public int partition(
        String topic,
        Object key,
        byte[] keyBytes,
        Object value,
        byte[] valueBytes,
        Cluster cluster) {
      return Integer.parseInt((String) key) % cluster.partitionCountForTopic(topic);
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  /**
   * After a restart, coordinators move back to their preferred nodes. Kafka's client does not look
   * for one that has moved while it is closing, and would give up its last commit.
   */
  @BeforeEach
  void awaitSettledCoordinators() {
    var cluster = FLEET.cluster().node(1).cluster();
    eventually()
        .untilAsserted(
            () ->
                assertThat(
                        Stream.ofNullable(cluster.image().topic("__consumer_offsets"))
                            .flatMap(offsets -> offsets.partitions().stream()))
                    .allMatch(it -> cluster.leadership(it).leader() == it.preferredLeader()));
  }

  @AfterEach
  void closeClients() {
    try (admin;
        producer) {
      started.forEach(Reader::close);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void fourConsumersShareThreePartitionsAndAnotherGroupGetsEverything(String protocol)
      throws Exception {
    String topic = create(3);
    List<Reader> four =
        Stream.generate(() -> read(protocol, topic, topic, Map.of())).limit(4).toList();
    Reader other = read(protocol, topic + "-other", topic, Map.of());
    Reader.awaitBalance(four, 3);
    awaitStable(topic, 4);

    List<String> sent = send(topic, 0, 21);

    eventually()
        .untilAsserted(
            () -> assertThat(Reader.valuesOf(four)).containsExactlyInAnyOrderElementsOf(sent));
    eventually()
        .untilAsserted(
            () ->
                assertThat(Reader.valuesOf(List.of(other)))
                    .containsExactlyInAnyOrderElementsOf(sent));
    assertThat(
            four.stream().map(reader -> reader.records.stream().map(ConsumerRecord::key).toList()))
        .containsExactlyInAnyOrder(
            List.of(),
            List.of("0", "3", "6", "9", "12", "15", "18"),
            List.of("1", "4", "7", "10", "13", "16", "19"),
            List.of("2", "5", "8", "11", "14", "17", "20"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"eager", "cooperative", "consumer"})
  void membersThatCommitOnRevokeSkipNothingAsTheyComeAndGo(String style) throws Exception {
    String topic = create(6);
    String protocol = style.equals("consumer") ? "consumer" : "classic";
    Map<String, Object> settings =
        new HashMap<>(Map.of("enable.auto.commit", false, "max.poll.records", 5));
    if (style.equals("cooperative")) {
      settings.put("partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
    }
    ExecutorService pool = Executors.newFixedThreadPool(3);
    List<Reader> members = new ArrayList<>();
    List<String> sent = new ArrayList<>();
    try {
      // The second member does its work on its own thread, and the others have the pool.
      for (Executor workers : List.<Executor>of(pool, Runnable::run, pool)) {
        members.add(new PoolReader(FLEET, protocol, topic, settings, workers).start(topic));
        started.add(members.get(members.size() - 1));
        sent.addAll(send(topic, sent.size(), 120));
        Reader.awaitBalance(members, 6);
      }
      while (members.size() > 1) {
        sent.addAll(send(topic, sent.size(), 120));
        members.remove(0).close();
        Reader.awaitBalance(members, 6);
      }

      eventually().untilAsserted(() -> assertThat(Reader.valuesOf(started)).containsAll(sent));
      members.get(0).close();
    } finally {
      pool.shutdown();
    }
    assertThat(committed(topic).values()).hasSize(6).allMatch(it -> it.offset() == sent.size() / 6);
    // A cooperative member reads on during a rebalance, when its last commit may be refused.
    if (!style.equals("cooperative")) {
      assertThat(Reader.valuesOf(started)).doesNotHaveDuplicates();
    }
  }

  @Test
  void commitsResumeAfterARestartOfTheConsumerAndOfTheWholeCluster() throws Exception {
    String topic = create(1);
    for (int round = 0; round < 3; round++) {
      List<String> sent = send(topic, 3 * round, 3);
      for (String protocol : PROTOCOLS) {
        for (boolean automatic : List.of(true, false)) {
          Map<String, ?> settings = Map.of("enable.auto.commit", automatic);
          try (KafkaConsumer<String, String> consumer =
              Reader.consumerFor(FLEET, protocol, topic + protocol + automatic, settings)) {
            consumer.subscribe(List.of(topic));
            assertThat(poll(consumer, 3)).isEqualTo(sent);
            if (!automatic) {
              consumer.commitSync();
            }
          }
        }
      }
      if (round == 1) {
        FLEET.cluster().close();
        FLEET.cluster().startStopped();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aGroupWithNoOffsetStartsAtTheEndThatItAsksFor(String protocol) throws Exception {
    String topic = create(1);
    List<String> old = send(topic, 0, 2);

    assertResets(protocol, topic, old, 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aGroupWhoseOffsetRetentionHasPassedStartsAtTheEndThatItAsksFor(String protocol)
      throws Exception {
    String topic = create(1);
    TopicPartition partition = new TopicPartition(topic, 0);
    for (String group : List.of(topic + "-earliest", topic + "-latest")) {
      admin
          .alterConsumerGroupOffsets(group, Map.of(partition, new OffsetAndMetadata(1)))
          .all()
          .get();
    }
    long lastYear = Instant.now().minus(Duration.ofDays(365)).toEpochMilli();
    for (int end = 1; end <= 3; end++) {
      producer.send(new ProducerRecord<>(topic, 0, lastYear, "0", "expired")).get();
    }
    eventually()
        .until(
            () ->
                admin
                        .listOffsets(Map.of(partition, OffsetSpec.earliest()))
                        .partitionResult(partition)
                        .get()
                        .offset()
                    == 3);

    assertResets(protocol, topic, send(topic, 3, 2), 5);
  }

  @Test
  void anEmptyGroupChangesProtocolAndKeepsItsOffsets() throws Exception {
    String topic = create(1);
    int next = 0;
    for (String protocol : List.of("classic", "consumer", "classic")) {
      List<String> sent = send(topic, next++, 1);
      try (KafkaConsumer<String, String> consumer =
          Reader.consumerFor(FLEET, protocol, topic, Map.of())) {
        consumer.subscribe(List.of(topic));
        assertThat(poll(consumer, 1)).isEqualTo(sent);
        assertThat(describe(topic).type().toString()).isEqualToIgnoringCase(protocol);
      }
    }
  }

  @Test
  void aPatternFollowsTopicsAsTheyComeAndGrow() throws Exception {
    String topic = create(1);
    Reader reader = new Reader(FLEET, "consumer", topic, Map.of());
    started.add(
        reader.start(it -> it.subscribe(new SubscriptionPattern(topic + "(-.*)?|__.*"), reader)));
    Reader.awaitBalance(started, 1);

    admin.createTopics(List.of(new NewTopic(topic + "-more", 2, (short) 3))).all().get();
    admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all().get();

    Reader.awaitBalance(started, 4);
  }

  @Test
  void aCoordinatorsDeathCausesNoRebalanceAndLosesNoCommit() throws Exception {
    String topic = create(2);
    // These ids have the same hash, and so the same coordinator.
    Map<String, String> groups = Map.of("classic", topic + "Aa", "consumer", topic + "BB");
    List<String> sent = send(topic, 0, 4);
    Map<String, ?> settings = Map.of("auto.commit.interval.ms", 20);
    for (String protocol : PROTOCOLS) {
      String group = groups.get(protocol);
      Reader.awaitBalance(
          List.of(read(protocol, group, topic, settings), read(protocol, group, topic, settings)),
          2);
      awaitStable(group, 2);
      awaitCommits(group, 2);
    }
    List<Integer> rebalances = started.stream().map(it -> it.rebalances.get()).toList();
    Object members = Set.copyOf(describe(topic + "Aa").members());
    int coordinator = describe(topic + "Aa").coordinator().id();

    FLEET.cluster().halt(coordinator);

    for (String group : groups.values()) {
      assertThat(committed(group).values()).hasSize(2).allMatch(it -> it.offset() == 2);
    }
    send(topic, sent.size(), 4);
    groups.values().forEach(group -> awaitCommits(group, 4));
    assertThat(describe(topic + "Aa").coordinator().id()).isNotEqualTo(coordinator);
    assertThat(Set.copyOf(describe(topic + "Aa").members())).isEqualTo(members);
    assertThat(started.stream().map(it -> it.rebalances.get())).isEqualTo(rebalances);
  }

  @Test
  void theOldestJavaClientReadsInAGroupAndResumes() throws Exception {
    URL[] classPath = {
      Path.of("target", "oldest-client.jar").toUri().toURL(),
      locationOf(OldestClient.class),
      locationOf(Logger.class)
    };
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
      Thread.currentThread().setContextClassLoader(loader);
      Class<?> user = loader.loadClass(OldestClient.class.getName());

      Object told =
          user.getMethod("apply", String.class, String.class)
              .invoke(
                  user.getConstructor().newInstance(),
                  FLEET.cluster().bootstrap(),
                  FLEET.topic().name());

      assertThat(told).isEqualTo(List.of("2.1.1", "first", "2.1.1", "second"));
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }
  }

  /** The groups are named for the topic and the end. */
  private void assertResets(String protocol, String topic, List<String> retained, int endOffset)
      throws Exception {
    try (KafkaConsumer<String, String> early =
            Reader.consumerFor(FLEET, protocol, topic + "-earliest", Map.of());
        KafkaConsumer<String, String> late =
            Reader.consumerFor(
                FLEET, protocol, topic + "-latest", Map.of("auto.offset.reset", "latest"))) {
      early.subscribe(List.of(topic));
      late.subscribe(List.of(topic));
      assertThat(poll(early, retained.size())).isEqualTo(retained);
      eventually()
          .pollInSameThread()
          .untilAsserted(
              () -> {
                assertThat(late.poll(Duration.ofMillis(20))).isEmpty();
                assertThat(late.assignment().stream().map(late::position))
                    .containsExactly((long) endOffset);
              });
      List<String> fresh = send(topic, endOffset, 1);
      assertThat(poll(late, 1)).isEqualTo(fresh);
    }
  }

  private static URL locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  private String create(int partitions) throws Exception {
    String topic = FLEET.newName();
    admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 3))).all().get();
    return topic;
  }

  private Reader read(String protocol, String groupId, String topic, Map<String, ?> settings) {
    Reader reader = new Reader(FLEET, protocol, groupId, settings).start(topic);
    started.add(reader);
    return reader;
  }

  private List<String> send(String topic, int first, int count) throws Exception {
    List<String> values = new ArrayList<>();
    List<Future<?>> sends = new ArrayList<>();
    for (int number = first; number < first + count; number++) {
      values.add("第" + number + "条消息：你好，世界");
      sends.add(
          producer.send(
              new ProducerRecord<>(
                  topic, Integer.toString(number), values.get(values.size() - 1))));
    }
    for (Future<?> send : sends) {
      send.get();
    }
    return values;
  }

  private static List<String> poll(KafkaConsumer<String, String> consumer, int count) {
    List<String> values = new ArrayList<>();
    eventually()
        .pollInSameThread()
        .until(
            () -> {
              consumer.poll(Duration.ofSeconds(1)).forEach(record -> values.add(record.value()));
              return values.size() >= count;
            });
    return values;
  }

  private ConsumerGroupDescription describe(String groupId) throws Exception {
    return admin.describeConsumerGroups(List.of(groupId)).all().get().get(groupId);
  }

  private Map<TopicPartition, OffsetAndMetadata> committed(String groupId) throws Exception {
    return admin.listConsumerGroupOffsets(groupId).partitionsToOffsetAndMetadata().get();
  }

  private void awaitStable(String groupId, int members) {
    eventually()
        .until(
            () -> describe(groupId),
            it -> it.members().size() == members && it.groupState().toString().equals("Stable"));
  }

  private void awaitCommits(String groupId, long offset) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(committed(groupId).values())
                    .hasSize(2)
                    .allMatch(it -> it.offset() == offset));
  }
}
