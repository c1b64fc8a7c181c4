package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.Fleet.eventually;
import static io.flotilla.testkit.kafka.TestTopic.batchOfSize;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicaAssignmentException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData.TopicRequest;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Topics and settings, through Kafka's admin client. */
class AdminTest {
  @TempDir static Path directory;

  @RegisterExtension static final Fleet FLEET = new Fleet(() -> directory, 3, Map.of());

  private static final String LIMIT = "max.message.bytes";

  private final Admin admin = Admin.create(FLEET.clientSettings(Map.of()));

  @AfterEach
  void closeAdmin() {
    admin.close();
  }

  @Test
  void topicIsCreatedDescribedGrownAndDeleted() throws Exception {
    String name = FLEET.newName();
    CreateTopicsResult created =
        admin.createTopics(List.of(new NewTopic(name, 2, (short) 3).configs(Map.of(LIMIT, "500"))));
    assertThat(created.config(name).get().get(LIMIT).value()).isEqualTo("500");
    admin.createPartitions(Map.of(name, NewPartitions.increaseTo(3))).all().get();
    TopicCollection.TopicIdCollection byId =
        TopicCollection.ofTopicIds(List.of(created.topicId(name).get()));

    eventually()
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              DescribeTopicsOptions options =
                  new DescribeTopicsOptions().includeAuthorizedOperations(true);
              TopicDescription topic =
                  admin
                      .describeTopics(byId, options)
                      .allTopicIds()
                      .get()
                      .values()
                      .iterator()
                      .next();
              assertThat(topic.name()).isEqualTo(name);
              assertThat(topic.authorizedOperations())
                  .contains(AclOperation.READ, AclOperation.WRITE)
                  .hasSize(8);
              assertThat(topic.partitions())
                  .hasSize(3)
                  .allMatch(it -> it.leader() != null && it.isr().size() == 3);
            });

    admin.deleteTopics(byId).all().get();
    eventually()
        .untilAsserted(() -> assertThat(admin.listTopics().names().get()).doesNotContain(name));
    assertFails(admin.deleteTopics(byId).all(), UnknownTopicIdException.class);
    assertFails(admin.deleteTopics(List.of(name)).all(), UnknownTopicOrPartitionException.class);
  }

  @Test
  void topicThatCannotBeCreatedGetsKafkasError() {
    String taken = FLEET.topic().name();

    assertFails(create(new NewTopic(taken, 1, (short) 1)), TopicExistsException.class);
    assertFails(create(new NewTopic("a", 1, (short) 4)), InvalidReplicationFactorException.class);
    assertFails(create(new NewTopic("a", 0, (short) 1)), InvalidPartitionsException.class);
    assertFails(
        create(new NewTopic("a", Map.of(1, List.of(1)))), InvalidReplicaAssignmentException.class);
    assertFails(
        create(new NewTopic("a", 1, (short) 1).configs(Map.of("no.such", "1"))),
        InvalidConfigurationException.class);
    assertFails(
        admin.createPartitions(Map.of(taken, NewPartitions.increaseTo(1))).all(),
        InvalidPartitionsException.class);
  }

  @Test
  void onlyTheClusterCreatesItsInternalTopic() {
    NewTopic offsets = new NewTopic("__consumer_offsets", 1, (short) 1);

    assertThatThrownBy(() -> admin.createTopics(List.of(offsets)).all().get())
        .hasMessageContaining("is internal, and is created at its first use");
  }

  @Test
  void validatingCreatesNothing() throws Exception {
    NewTopic topic = new NewTopic(FLEET.newName(), 1, (short) 1);

    admin.createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(true)).all().get();

    assertThat(admin.listTopics().names().get()).doesNotContain(topic.name());
  }

  @Test
  void descriptionsComeInPagesThatMissNoPartition() {
    FLEET.topic("paged-a", 3, Map.of());
    FLEET.topic("paged-b", 1, Map.of());
    FLEET.topic("paged-c", 1, Map.of());
    RawClient client = FLEET.connect(1);
    DescribeTopicPartitionsRequestData request =
        new DescribeTopicPartitionsRequestData().setResponsePartitionLimit(2);
    Stream.of("paged-c", "paged-a", "paged-b")
        .forEach(name -> request.topics().add(new TopicRequest().setName(name)));

    List<String> pages = new ArrayList<>();
    do {
      var page = client.call(request, DescribeTopicPartitionsResponseData.class);
      pages.add(
          page.topics().stream()
              .flatMap(
                  topic ->
                      topic.partitions().stream()
                          .map(it -> topic.name().substring(6) + it.partitionIndex()))
              .collect(Collectors.joining(" ")));
      var next = page.nextCursor();
      request.setCursor(
          next == null
              ? null
              : new DescribeTopicPartitionsRequestData.Cursor()
                  .setTopicName(next.topicName())
                  .setPartitionIndex(next.partitionIndex()));
    } while (request.cursor() != null && pages.size() < 5);

    assertThat(pages).containsExactly("a0 a1", "a2 b0", "c0");
  }

  @Test
  void changedSettingTakesEffectAndCanReturnToItsDefault() throws Exception {
    TestTopic topic = FLEET.topic();
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
    RawClient client = FLEET.connect(1);

    alter(resource, AlterConfigOp.OpType.SET, LIMIT, "100").get();
    awaitSource(resource, ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG);
    eventually()
        .untilAsserted(
            () ->
                assertError(
                    topic.produce(client, 1, batchOfSize(100)).errorCode(),
                    Errors.MESSAGE_TOO_LARGE));

    alter(resource, AlterConfigOp.OpType.DELETE, LIMIT, null).get();
    awaitSource(resource, ConfigEntry.ConfigSource.DEFAULT_CONFIG);
    eventually()
        .untilAsserted(
            () -> assertError(topic.produce(client, 1, batchOfSize(100)).errorCode(), Errors.NONE));
  }

  @Test
  void onlyAListCanBeAppendedToAndOnlyWithWhatFlotillaDoes() throws Exception {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, FLEET.topic().name());

    alter(topic, AlterConfigOp.OpType.APPEND, "cleanup.policy", "delete").get();
    alter(topic, AlterConfigOp.OpType.SUBTRACT, "cleanup.policy", "compact").get();

    assertFails(
        alter(topic, AlterConfigOp.OpType.APPEND, "cleanup.policy", "purge"),
        InvalidConfigurationException.class);
    assertFails(
        alter(topic, AlterConfigOp.OpType.APPEND, LIMIT, "1"), InvalidConfigurationException.class);
    assertFails(
        alter(topic, AlterConfigOp.OpType.SET, LIMIT, "many"), InvalidConfigurationException.class);
  }

  @Test
  void nodeSettingsAreDescribedAndCannotBeAltered() throws Exception {
    ConfigResource node = new ConfigResource(ConfigResource.Type.BROKER, "2");

    ConfigEntry id = admin.describeConfigs(List.of(node)).all().get().get(node).get("node.id");

    assertThat(List.of(id.value(), id.source(), id.isReadOnly()))
        .isEqualTo(List.of("2", ConfigEntry.ConfigSource.STATIC_BROKER_CONFIG, true));
    assertThatThrownBy(alter(node, AlterConfigOp.OpType.SET, "num.partitions", "2")::get)
        .hasCauseInstanceOf(InvalidRequestException.class)
        .hasMessageContaining("restart");
  }

  private KafkaFuture<Void> create(NewTopic topic) {
    return admin.createTopics(List.of(topic)).all();
  }

  private KafkaFuture<Void> alter(
      ConfigResource resource, AlterConfigOp.OpType operation, String key, String value) {
    AlterConfigOp change = new AlterConfigOp(new ConfigEntry(key, value), operation);
    return admin.incrementalAlterConfigs(Map.of(resource, List.of(change))).all();
  }

  private void awaitSource(ConfigResource resource, ConfigEntry.ConfigSource source) {
    eventually()
        .until(
            () ->
                admin
                    .describeConfigs(List.of(resource))
                    .all()
                    .get()
                    .get(resource)
                    .get(LIMIT)
                    .source(),
            source::equals);
  }

  private static void assertFails(KafkaFuture<Void> call, Class<? extends Exception> error) {
    assertThatThrownBy(call::get).hasCauseInstanceOf(error);
  }
}
