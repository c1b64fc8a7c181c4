package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.testkit.EmbeddedCluster;
import io.flotilla.testkit.http.Page;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the metrics count requests that a stock client cannot be made to send at will. */
class TrafficCountTest {
  private static final String LATENCIES = "flotilla_produce_latency_seconds_count";

  @TempDir static Path directory;
  private static EmbeddedCluster cluster;

  @BeforeAll
  static void start() {
    cluster = EmbeddedCluster.start(directory, 1, Map.of());
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aRetryHasALatencyButItsRecordsCountOnce() {
    try (RawClient client = new RawClient(cluster.address(1))) {
      TestTopic topic = create(client, "retried");
      long producer =
          client
              .call(
                  new InitProducerIdRequestData().setTransactionalId(null),
                  InitProducerIdResponseData.class)
              .producerId();
      MemoryRecords batch =
          MemoryRecords.withIdempotentRecords(
              Compression.NONE, producer, (short) 0, 0, new SimpleRecord(new byte[1]));

      assertThat(topic.append(client, batch)).isZero();
      assertThat(topic.append(client, batch)).isZero();

      Page page = scrape();
      assertThat(page.sum("flotilla_produced_records_total", "retried")).isEqualTo(1);
      assertThat(page.sum("flotilla_produced_bytes_total", "retried"))
          .isEqualTo(batch.sizeInBytes());
      assertThat(page.sum(LATENCIES, "acks=\"all\"")).isEqualTo(2);
    }
  }

  @Test
  void writesAtAcksZeroHaveTheirOwnLatencyAndTheirErrorsCount() {
    try (RawClient client = new RawClient(cluster.address(1))) {
      TestTopic topic = create(client, "unanswered");

      client.send(topic.produceRequest(0, batchOf("stored"), 0));
      await().until(() -> scrape().sum(LATENCIES, "acks=\"0\"") == 1);
      client.send(topic.produceRequest(0, batchOf("lost"), 7, 8)).assertClosedByNode();

      assertThat(scrape().sum(LATENCIES, "acks=\"1\"")).isZero();
      assertThat(errors("Produce", "UNKNOWN_TOPIC_OR_PARTITION")).isEqualTo(2);
    }
  }

  @Test
  void aFetchCountsTheErrorOfAPartitionOrOfItsSession() {
    try (RawClient client = new RawClient(cluster.address(1))) {
      TestTopic topic = create(client, "misread");

      topic.fetch(client, 99);
      client.call(
          topic.fetchRequest(0, 1, 0).setSessionId(5).setSessionEpoch(5), FetchResponseData.class);

      assertThat(errors("Fetch", "OFFSET_OUT_OF_RANGE")).isEqualTo(1);
      assertThat(errors("Fetch", "FETCH_SESSION_ID_NOT_FOUND")).isEqualTo(1);
    }
  }

  private static TestTopic create(RawClient client, String name) {
    TestTopic unnamed = new TestTopic(name, Uuid.ZERO_UUID);
    client.call(
        unnamed.metadataRequest().setAllowAutoTopicCreation(true), MetadataResponseData.class);
    await()
        .until(
            () ->
                unnamed.describe(client).partitions().stream().anyMatch(it -> it.leaderId() == 1));
    return new TestTopic(name, unnamed.describe(client).topicId());
  }

  private static double errors(String api, String code) {
    return scrape().sum("flotilla_errors_total", "api=\"" + api + "\"", code);
  }

  private static Page scrape() {
    return Page.get(cluster.httpAddress(1), "/metrics");
  }
}
