package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.TestTopic.ACKS_ALL;
import static io.flotilla.testkit.kafka.TestTopic.ONE_MIB;
import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static io.flotilla.testkit.kafka.TestTopic.onlyResult;
import static io.flotilla.testkit.kafka.TestTopic.valuesIn;
import static org.apache.kafka.common.requests.ListOffsetsRequest.LATEST_TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Each version of each API that is advertised does its job. */
class EveryVersionTest {
  @TempDir static Path directory;

  @RegisterExtension static final Fleet FLEET = new Fleet(() -> directory, 1, Map.of());

  private static final byte TOPIC = ConfigResource.Type.TOPIC.id();
  private static final String LIMIT = "max.message.bytes";

  private final RawClient client = FLEET.connect(1);

  @Test
  void apiVersionsListsTheApisThatWorkInTheVersionsOfKafka() {
    List<ApiVersion> expected =
        Stream.of(
                ApiKeys.API_VERSIONS,
                ApiKeys.METADATA,
                ApiKeys.PRODUCE,
                ApiKeys.FETCH,
                ApiKeys.LIST_OFFSETS,
                ApiKeys.OFFSET_FOR_LEADER_EPOCH,
                ApiKeys.DELETE_RECORDS,
                ApiKeys.DESCRIBE_LOG_DIRS,
                ApiKeys.INIT_PRODUCER_ID,
                ApiKeys.FIND_COORDINATOR,
                ApiKeys.JOIN_GROUP,
                ApiKeys.SYNC_GROUP,
                ApiKeys.HEARTBEAT,
                ApiKeys.LEAVE_GROUP,
                ApiKeys.CONSUMER_GROUP_HEARTBEAT,
                ApiKeys.OFFSET_COMMIT,
                ApiKeys.OFFSET_FETCH,
                ApiKeys.OFFSET_DELETE,
                ApiKeys.LIST_GROUPS,
                ApiKeys.DESCRIBE_GROUPS,
                ApiKeys.CONSUMER_GROUP_DESCRIBE,
                ApiKeys.DELETE_GROUPS,
                ApiKeys.CREATE_TOPICS,
                ApiKeys.DELETE_TOPICS,
                ApiKeys.CREATE_PARTITIONS,
                ApiKeys.DESCRIBE_TOPIC_PARTITIONS,
                ApiKeys.DESCRIBE_CLUSTER,
                ApiKeys.DESCRIBE_CONFIGS,
                ApiKeys.ALTER_CONFIGS,
                ApiKeys.INCREMENTAL_ALTER_CONFIGS)
            .map(
                api ->
                    api.toApiVersionForApiResponse(false, ApiMessageType.ListenerType.BROKER)
                        .orElseThrow())
            .toList();
    ApiVersionsRequestData request =
        new ApiVersionsRequestData().setClientSoftwareName("raw").setClientSoftwareVersion("1");

    for (short version : versionsOf(ApiKeys.API_VERSIONS)) {
      ApiVersionsResponseData reply = client.call(request, version, ApiVersionsResponseData.class);

      assertThat(List.copyOf(reply.apiKeys())).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(reply.apiKeys().find(ApiKeys.PRODUCE.id).minVersion()).isZero();
    }
  }

  @Test
  void metadata() {
    TestTopic topic = FLEET.topic();
    for (short version : versionsOf(ApiKeys.METADATA)) {
      MetadataRequestData everything =
          new MetadataRequestData().setTopics(version == 0 ? List.of() : null);
      for (MetadataRequestData request : List.of(topic.metadataRequest(), everything)) {
        MetadataResponseData reply = client.call(request, version, MetadataResponseData.class);

        MetadataResponseBroker broker = reply.brokers().find(1);
        assertThat(broker.host() + ":" + broker.port()).isEqualTo(FLEET.cluster().address(1));
        assertThat(reply.topics().find(topic.name()).partitions().get(0).leaderId()).isEqualTo(1);
      }
    }
  }

  @Test
  void produceAndFetch() {
    TestTopic topic = FLEET.topic();
    List<String> written = new ArrayList<>();
    for (short version : versionsOf(ApiKeys.PRODUCE)) {
      ProduceRequestData request = topic.produceRequest(ACKS_ALL, batchOf("v" + version), 0);

      assertThat(onlyResult(client.call(request, version, ProduceResponseData.class)).baseOffset())
          .isEqualTo(written.size());
      written.add("v" + version);
    }
    for (short version : versionsOf(ApiKeys.FETCH)) {
      PartitionData fetched =
          onlyResult(
              client.call(topic.fetchRequest(0, ONE_MIB, 0), version, FetchResponseData.class));

      assertThat(valuesIn(fetched)).isEqualTo(written);
      assertThat(fetched.highWatermark()).isEqualTo(written.size());
      assertThat(fetched.lastStableOffset()).isEqualTo(written.size());
    }
  }

  @Test
  void listOffsetsAndOffsetForLeaderEpoch() {
    TestTopic topic = FLEET.topic();
    topic.append(client, batchOf("a", "b"));
    int epoch = topic.describe(client).partitions().get(0).leaderEpoch();
    for (short version : versionsOf(ApiKeys.LIST_OFFSETS)) {
      ListOffsetsResponseData reply =
          client.call(
              topic.offsetRequest(LATEST_TIMESTAMP), version, ListOffsetsResponseData.class);

      assertThat(reply.topics().get(0).partitions().get(0).offset()).isEqualTo(2);
    }
    for (short version : versionsOf(ApiKeys.OFFSET_FOR_LEADER_EPOCH)) {
      OffsetForLeaderEpochResponseData reply =
          client.call(topic.epochRequest(epoch), version, OffsetForLeaderEpochResponseData.class);

      assertThat(reply.topics().find(topic.name()).partitions().get(0).endOffset()).isEqualTo(2);
    }
  }

  @Test
  void initProducerId() {
    List<Long> ids = new ArrayList<>();
    for (short version : versionsOf(ApiKeys.INIT_PRODUCER_ID)) {
      InitProducerIdRequestData request = new InitProducerIdRequestData().setTransactionalId(null);

      ids.add(client.call(request, version, InitProducerIdResponseData.class).producerId());
    }
    assertThat(ids).doesNotHaveDuplicates().allMatch(id -> id >= 0);
  }

  @Test
  void createTopics() {
    for (short version : versionsOf(ApiKeys.CREATE_TOPICS)) {
      String name = FLEET.newName();
      CreateTopicsRequestData request = new CreateTopicsRequestData();
      request
          .topics()
          .add(
              new CreatableTopic()
                  .setName(name)
                  .setNumPartitions(2)
                  .setReplicationFactor((short) 1));

      assertError(
          client
              .call(request, version, CreateTopicsResponseData.class)
              .topics()
              .find(name)
              .errorCode(),
          Errors.NONE);
      assertThat(new TestTopic(name, Uuid.ZERO_UUID).describe(client).partitions()).hasSize(2);
    }
  }

  @Test
  void deleteTopics() {
    for (short version : versionsOf(ApiKeys.DELETE_TOPICS)) {
      TestTopic topic = FLEET.topic();
      DeleteTopicsRequestData request = new DeleteTopicsRequestData().setTimeoutMs(20_000);
      if (version < 6) {
        request.topicNames().add(topic.name());
      } else {
        request.topics().add(new DeleteTopicState().setTopicId(topic.id()));
      }

      assertError(
          client
              .call(request, version, DeleteTopicsResponseData.class)
              .responses()
              .find(topic.name())
              .errorCode(),
          Errors.NONE);
      assertError(topic.describe(client).errorCode(), Errors.UNKNOWN_TOPIC_OR_PARTITION);
    }
  }

  @Test
  void createPartitionsAndDescribeTopicPartitions() {
    TestTopic topic = FLEET.topic();
    int count = 1;
    for (short version : versionsOf(ApiKeys.CREATE_PARTITIONS)) {
      CreatePartitionsRequestData request = new CreatePartitionsRequestData().setTimeoutMs(20_000);
      request
          .topics()
          .add(
              new CreatePartitionsTopic()
                  .setName(topic.name())
                  .setCount(++count)
                  .setAssignments(null));

      assertError(
          client
              .call(request, version, CreatePartitionsResponseData.class)
              .results()
              .get(0)
              .errorCode(),
          Errors.NONE);
    }
    for (short version : versionsOf(ApiKeys.DESCRIBE_TOPIC_PARTITIONS)) {
      DescribeTopicPartitionsResponseData reply =
          client.call(
              new DescribeTopicPartitionsRequestData(),
              version,
              DescribeTopicPartitionsResponseData.class);

      assertThat(reply.topics().find(topic.name()).partitions()).hasSize(count);
    }
  }

  @Test
  void describeCluster() {
    String clusterId =
        client.call(new MetadataRequestData(), MetadataResponseData.class).clusterId();
    for (short version : versionsOf(ApiKeys.DESCRIBE_CLUSTER)) {
      DescribeClusterResponseData reply =
          client.call(new DescribeClusterRequestData(), version, DescribeClusterResponseData.class);

      assertThat(reply.clusterId()).isNotEmpty().isEqualTo(clusterId);
      assertThat(reply.brokers().find(reply.controllerId())).isNotNull();
    }
  }

  @Test
  void alterConfigs() {
    TestTopic topic = FLEET.topic();
    for (short version : versionsOf(ApiKeys.ALTER_CONFIGS)) {
      var resource =
          new AlterConfigsRequestData.AlterConfigsResource()
              .setResourceType(TOPIC)
              .setResourceName(topic.name());
      resource
          .configs()
          .add(
              new AlterConfigsRequestData.AlterableConfig()
                  .setName(LIMIT)
                  .setValue("10" + version));
      AlterConfigsRequestData request = new AlterConfigsRequestData();
      request.resources().add(resource);

      assertError(
          client
              .call(request, version, AlterConfigsResponseData.class)
              .responses()
              .get(0)
              .errorCode(),
          Errors.NONE);
      assertEveryVersionDescribesLimit(topic, "10" + version);
    }
  }

  @Test
  void incrementalAlterConfigs() {
    TestTopic topic = FLEET.topic();
    for (short version : versionsOf(ApiKeys.INCREMENTAL_ALTER_CONFIGS)) {
      var resource =
          new IncrementalAlterConfigsRequestData.AlterConfigsResource()
              .setResourceType(TOPIC)
              .setResourceName(topic.name());
      resource
          .configs()
          .add(
              new IncrementalAlterConfigsRequestData.AlterableConfig()
                  .setName(LIMIT)
                  .setValue("20" + version));
      IncrementalAlterConfigsRequestData request = new IncrementalAlterConfigsRequestData();
      request.resources().add(resource);

      assertError(
          client
              .call(request, version, IncrementalAlterConfigsResponseData.class)
              .responses()
              .get(0)
              .errorCode(),
          Errors.NONE);
      assertEveryVersionDescribesLimit(topic, "20" + version);
    }
  }

  private void assertEveryVersionDescribesLimit(TestTopic topic, String value) {
    DescribeConfigsRequestData request = new DescribeConfigsRequestData().setIncludeSynonyms(true);
    request
        .resources()
        .add(
            new DescribeConfigsResource()
                .setResourceType(TOPIC)
                .setResourceName(topic.name())
                .setConfigurationKeys(List.of(LIMIT)));
    for (short version : versionsOf(ApiKeys.DESCRIBE_CONFIGS)) {
      assertThat(
              client
                  .call(request, version, DescribeConfigsResponseData.class)
                  .results()
                  .get(0)
                  .configs())
          .extracting(it -> it.name(), it -> it.value())
          .containsExactly(tuple(LIMIT, value));
    }
  }

  /** The versions that Kafka accepts. */
  static List<Short> versionsOf(ApiKeys api) {
    return api.allVersions().stream()
        .filter(it -> api.isVersionEnabled(it, false) && it <= api.latestVersion(false))
        .toList();
  }
}
