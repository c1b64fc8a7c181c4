package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.EveryVersionTest.versionsOf;
import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.Fleet.eventually;
import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static org.apache.kafka.common.requests.ListOffsetsRequest.EARLIEST_TIMESTAMP;
import static org.apache.kafka.common.requests.ListOffsetsRequest.MAX_TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsPartition;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsTopic;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsPartitionResult;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.DescribeLogDirsRequestData.DescribableLogDirTopic;
import org.apache.kafka.common.message.DescribeLogDirsResponseData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** DeleteRecords and DescribeLogDirs on the wire, and the lookups in a log that lost its start. */
class DeletedRecordsTest {
  @TempDir static Path directory;

  @RegisterExtension
  static final Fleet FLEET =
      new Fleet(
          () -> directory,
          1,
          Map.of("log.retention.check.interval.ms", "20", "log.retention.hours", "-1"));

  private static final long SEED = 20_240_612;

  private final RawClient client = FLEET.connect(1);

  @Test
  void everyVersionMovesTheStartAndNoneMovesItBack() {
    TestTopic topic = FLEET.topic();
    topic.append(client, batchOf("a", "b", "c", "d", "e"));

    for (short version : versionsOf(ApiKeys.DELETE_RECORDS)) {
      assertThat(delete(topic.name(), version + 1, version).lowWatermark()).isEqualTo(version + 1);
    }

    assertThat(delete(topic.name(), 0, 2).lowWatermark()).isEqualTo(3);
    assertError(topic.fetch(client, 2).errorCode(), Errors.OFFSET_OUT_OF_RANGE);
    assertThat(topic.fetch(client, 3).logStartOffset()).isEqualTo(3);
    assertThat(delete(topic.name(), -1, 2).lowWatermark()).isEqualTo(5);
    assertThat(topic.produce(client, 1, batchOf("f")))
        .extracting(it -> it.baseOffset(), it -> it.logStartOffset())
        .containsOnly(5L);
  }

  @Test
  void refusalsAreKafkasAndDeleteNothing() {
    TestTopic topic = FLEET.topic();
    TestTopic table = FLEET.topic(FLEET.newName(), 1, Map.of("cleanup.policy", "compact"));
    topic.append(client, batchOf("a"));

    assertThat(
            List.of(
                delete(topic.name(), 2, 2),
                delete(topic.name(), -2, 2),
                delete(table.name(), 0, 2),
                delete("missing", 0, 2)))
        .extracting(it -> Errors.forCode(it.errorCode()), it -> it.lowWatermark())
        .containsExactly(
            tuple(Errors.OFFSET_OUT_OF_RANGE, -1L),
            tuple(Errors.OFFSET_OUT_OF_RANGE, -1L),
            tuple(Errors.POLICY_VIOLATION, -1L),
            tuple(Errors.UNKNOWN_TOPIC_OR_PARTITION, -1L));
    assertThat(topic.offsetAt(client, EARLIEST_TIMESTAMP).offset()).isZero();
  }

  @Test
  void lookupsByTimeSeeOnlyWhatIsLeftWhereverTheStartIs() {
    TestTopic topic = FLEET.topic(FLEET.newName(), 1, Map.of("segment.bytes", "1024"));
    Random random = new Random(SEED);
    long[] times = LongStream.range(0, 60).map(i -> random.nextInt(200 - 2 * (int) i)).toArray();
    times[0] = System.currentTimeMillis();
    for (int first = 0; first < times.length; first += 3) {
      topic.append(client, batchAt(Arrays.copyOfRange(times, first, first + 3)));
    }

    for (int start = 1; start <= times.length; start++) {
      delete(topic.name(), start, 2);
      long wanted = random.nextInt(200);
      List<Integer> left = IntStream.range(start, times.length).boxed().toList();

      assertThat(topic.offsetAt(client, wanted).offset())
          .as("time %d from offset %d, with seed %d", wanted, start, SEED)
          .isEqualTo(
              left.stream().filter(i -> times[i] >= wanted).findFirst().orElse(-1).longValue());
      assertThat(topic.offsetAt(client, MAX_TIMESTAMP).offset())
          .as("the highest time from offset %d, with seed %d", start, SEED)
          .isEqualTo(
              left.stream().min(Comparator.comparing(i -> -times[i])).orElse(-1).longValue());
    }
  }

  @Test
  void recordsWithoutATimestampExpireByWhenTheyWereWritten() {
    TestTopic patient = FLEET.topic(FLEET.newName(), 1, Map.of("retention.ms", "3600000"));
    TestTopic hasty = FLEET.topic(FLEET.newName(), 1, Map.of("retention.ms", "100"));

    patient.append(client, batchAt(-1, -1));
    hasty.append(client, batchAt(-1, -1));

    eventually().until(() -> hasty.offsetAt(client, EARLIEST_TIMESTAMP).offset() == 2);
    assertThat(patient.offsetAt(client, EARLIEST_TIMESTAMP).offset()).isZero();
  }

  @Test
  void everyVersionDescribesTheDirectoryAndTheListedPartitions() {
    TestTopic topic = FLEET.topic(FLEET.newName(), 2, Map.of());
    FLEET.topic();
    topic.append(client, batchOf("a"));
    DescribeLogDirsRequestData request = new DescribeLogDirsRequestData();
    request
        .topics()
        .add(new DescribableLogDirTopic().setTopic(topic.name()).setPartitions(List.of(0, 7)));

    for (short version : versionsOf(ApiKeys.DESCRIBE_LOG_DIRS)) {
      DescribeLogDirsResult described =
          client.call(request, version, DescribeLogDirsResponseData.class).results().get(0);

      assertThat(described.logDir()).isEqualTo(directory.resolve("node-1").toString());
      assertThat(described.topics())
          .flatExtracting(it -> it.partitions())
          .extracting(it -> it.partitionIndex(), it -> it.partitionSize())
          .containsExactly(tuple(0, (long) batchOf("a").sizeInBytes()));
      if (version >= 4) {
        assertThat(described.usableBytes()).isBetween(1L, described.totalBytes());
      }
    }
  }

  private DeleteRecordsPartitionResult delete(String topic, long offset, int version) {
    DeleteRecordsTopic wanted = new DeleteRecordsTopic().setName(topic);
    wanted.partitions().add(new DeleteRecordsPartition().setOffset(offset));
    DeleteRecordsRequestData request =
        new DeleteRecordsRequestData().setTimeoutMs(20_000).setTopics(List.of(wanted));
    return client
        .call(request, version, DeleteRecordsResponseData.class)
        .topics()
        .find(topic)
        .partitions()
        .find(0);
  }

  private static MemoryRecords batchAt(long... times) {
    return MemoryRecords.withRecords(
        Compression.NONE,
        LongStream.of(times)
            .mapToObj(time -> new SimpleRecord(time, new byte[60]))
            .toArray(SimpleRecord[]::new));
  }
}
