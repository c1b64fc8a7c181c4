package io.flotilla.testkit.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.EpochEndOffset;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** A topic, and the requests that a test makes of it. They suit any version, by name or by id. */
record TestTopic(String name, Uuid id) {
  static final int ACKS_ALL = -1;
  static final int ONE_MIB = 1 << 20;

  static MemoryRecords batchOf(String... values) {
    return MemoryRecords.withRecords(
        Compression.NONE,
        Arrays.stream(values)
            .map(it -> new SimpleRecord(it.getBytes(UTF_8)))
            .toArray(SimpleRecord[]::new));
  }

  static MemoryRecords batchOfSize(int valueBytes) {
    return MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(new byte[valueBytes]));
  }

  static PartitionProduceResponse onlyResult(ProduceResponseData reply) {
    return reply.responses().iterator().next().partitionResponses().get(0);
  }

  static PartitionData onlyResult(FetchResponseData reply) {
    return reply.responses().get(0).partitions().get(0);
  }

  static List<String> valuesIn(PartitionData fetched) {
    List<String> values = new ArrayList<>();
    ((MemoryRecords) fetched.records())
        .records()
        .forEach(record -> values.add(UTF_8.decode(record.value()).toString()));
    return values;
  }

  /** Writes the same batch to each of the partitions. */
  ProduceRequestData produceRequest(int acks, MemoryRecords batch, int... partitions) {
    TopicProduceData data = new TopicProduceData().setName(name).setTopicId(id);
    for (int index : partitions) {
      data.partitionData().add(new PartitionProduceData().setIndex(index).setRecords(batch));
    }
    ProduceRequestData request =
        new ProduceRequestData().setAcks((short) acks).setTimeoutMs(25_000);
    request.topicData().add(data);
    return request;
  }

  /** Reads each of the partitions from the offset, and does not wait. */
  FetchRequestData fetchRequest(long offset, int partitionMaxBytes, int... partitions) {
    FetchTopic topic = new FetchTopic().setTopic(name).setTopicId(id);
    for (int index : partitions) {
      topic
          .partitions()
          .add(
              new FetchPartition()
                  .setPartition(index)
                  .setFetchOffset(offset)
                  .setPartitionMaxBytes(partitionMaxBytes));
    }
    return new FetchRequestData().setMinBytes(1).setTopics(List.of(topic));
  }

  ListOffsetsRequestData offsetRequest(long timestamp) {
    ListOffsetsPartition partition = new ListOffsetsPartition().setTimestamp(timestamp);
    return new ListOffsetsRequestData()
        .setReplicaId(-1)
        .setTimeoutMs(25_000)
        .setTopics(List.of(new ListOffsetsTopic().setName(name).setPartitions(List.of(partition))));
  }

  OffsetForLeaderEpochRequestData epochRequest(int epoch) {
    OffsetForLeaderPartition partition = new OffsetForLeaderPartition().setLeaderEpoch(epoch);
    OffsetForLeaderEpochRequestData request =
        new OffsetForLeaderEpochRequestData().setReplicaId(-1);
    request
        .topics()
        .add(new OffsetForLeaderTopic().setTopic(name).setPartitions(List.of(partition)));
    return request;
  }

  MetadataRequestData metadataRequest() {
    return new MetadataRequestData().setTopics(List.of(new MetadataRequestTopic().setName(name)));
  }

  // The calls below are to partition 0, in the latest version.

  PartitionProduceResponse produce(RawClient client, int acks, MemoryRecords batch) {
    return onlyResult(client.call(produceRequest(acks, batch, 0), ProduceResponseData.class));
  }

  /** Writes at acks=all, which must succeed, and returns the base offset. */
  long append(RawClient client, MemoryRecords batch) {
    PartitionProduceResponse result = produce(client, ACKS_ALL, batch);
    assertThat(Errors.forCode(result.errorCode())).isEqualTo(Errors.NONE);
    return result.baseOffset();
  }

  PartitionData fetch(RawClient client, long offset) {
    return onlyResult(client.call(fetchRequest(offset, ONE_MIB, 0), FetchResponseData.class));
  }

  ListOffsetsPartitionResponse offsetAt(RawClient client, long timestamp) {
    return client
        .call(offsetRequest(timestamp), ListOffsetsResponseData.class)
        .topics()
        .get(0)
        .partitions()
        .get(0);
  }

  EpochEndOffset endOfEpoch(RawClient client, int epoch) {
    return client
        .call(epochRequest(epoch), OffsetForLeaderEpochResponseData.class)
        .topics()
        .find(name)
        .partitions()
        .get(0);
  }

  MetadataResponseTopic describe(RawClient client) {
    MetadataRequestData request = metadataRequest().setAllowAutoTopicCreation(false);
    return client.call(request, MetadataResponseData.class).topics().find(name);
  }
}
