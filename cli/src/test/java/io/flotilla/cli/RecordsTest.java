package io.flotilla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.Header;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Place;
import io.flotilla.client.Producer;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code produce}, {@code consume} and {@code perf}. */
@ExtendWith(Nodes.Shared.class)
class RecordsTest {
  private final Nodes nodes;

  RecordsTest(Nodes nodes) {
    this.nodes = nodes;
  }

  @Test
  void linesWithKeysAndHeadersComeBack(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("my prices"), "tea\t3\r\n\r\ncafé\t4\t5\r\n");

    InProcess produced = nodes.run("produce lines -K \\t -H from=a=b -z zstd -f", file);

    assertThat(produced.out()).isEmpty();
    assertThat(produced.err()).isEqualTo("Wrote 2 records to lines, and skipped 1 empty line.\n");
    assertThat(nodes.run("consume lines --to-end").out()).isEqualTo("3\n4\t5\n");
    assertThat(nodes.run("consume lines -e -K :").out()).isEqualTo("tea:3\ncafé:4\t5\n");
    assertThat(nodes.run("consume lines --from-beginning -n 1 -o json").out())
        .matches(
            "\\Q{\"topic\":\"lines\",\"partition\":0,\"offset\":0,\"timestamp\":\\E\\d{13}.*\n")
        .endsWith(
            ",\"key\":\"tea\",\"value\":\"3\",\"headers\":[{\"name\":\"from\",\"value\":\"a=b\"}]}\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1", "all"})
  void eachAckLevelReachesAConsumerThatWaits(String level) {
    nodes.run("topic create level-" + level);
    InProcess consumer = nodes.start("consume level-" + level + " --from-beginning -n 2");

    nodes.produce("level-" + level + " --acks " + level, "a b c");

    assertThat(consumer.exitsWith(0).out()).isEqualTo("a\nb\n");
  }

  @Test
  void consumeIntoProduceCopiesEveryRecordExactly() {
    nodes.run("topic create original -p 2");
    nodes.run("topic create copy -p 2");
    Random random = new Random(7);
    try (Producer producer = nodes.client().producer()) {
      for (int count = 0; count < 300; count++) {
        producer.sendAsync(
            NewRecord.of("original", anyBytes(random))
                .withKey(anyBytes(random))
                .withHeaders(
                    List.of(
                        new Header("h\n", anyBytes(random)), new Header("h\n", anyBytes(random))))
                .withTimestamp(Instant.now().minusMillis(random.nextInt(100_000)))
                .withPartition(random.nextInt(2)));
      }
    }
    String json = nodes.run("consume original --to-end -o json").out();

    nodes.command().reading(json).run("produce copy --keep-partitions");
    nodes.command().reading(json).run("produce narrower-copy");

    assertThat(contents("copy", 0)).isNotEmpty().isEqualTo(contents("original", 0));
    assertThat(contents("copy", 1)).isNotEmpty().isEqualTo(contents("original", 1));
    assertThat(contents("narrower-copy", 0))
        .hasSize(300)
        .containsAll(contents("original", 0))
        .containsAll(contents("original", 1));
  }

  @Test
  void consumeStartsAtAnOffsetOrATimeOrTheEnd() {
    long hourAgo = System.currentTimeMillis() - 3_600_000;
    nodes.produce(
        "places -i json",
        "{\"value\":\"old\",\"timestamp\":" + hourAgo + "} {\"value\":1} {\"value\":2}");

    assertThat(nodes.run("consume places -e --from-offset 2").out()).isEqualTo("2\n");
    assertThat(nodes.run("consume places -e --from-offset 99").out()).isEmpty();
    assertThat(nodes.run("consume places -e --from-time 30m").out()).isEqualTo("1\n2\n");
    nodes.start("consume places -p 1").failsSaying("no partition 1", "1 partition");

    InProcess follower = nodes.command().typing("").start("consume places");
    await().until(() -> follower.err().contains("Waiting for new records"));
    nodes.produce("places", "new");
    await().until(() -> !follower.out().isEmpty());
    assertThat(follower.interrupt().out()).isEqualTo("new\n");
  }

  @Test
  void produceSaysHowManyRecordsWereNotAcknowledgedAndWritesTheRest() throws IOException {
    nodes.run("topic create narrow --set max.message.bytes=1000");
    String huge = "x".repeat(2_000);

    InProcess produce =
        nodes
            .command()
            .reading(String.join("\n", "a", huge, "b", huge, "c"))
            .start("produce narrow -o json");

    produce.failsSaying("2 of 5 records were not acknowledged", "line 2");
    assertThat(produce.json()).containsEntry("acknowledged", 3).containsEntry("refused", 2);
    assertThat(nodes.run("consume narrow -e").out()).isEqualTo("a\nb\nc\n");
  }

  @Test
  void aBadLineStopsProduceAfterTheLinesBeforeIt() {
    InProcess produce = nodes.command().reading("k=1\nnone\nk=3\n").start("produce halted -K =");

    assertThat(produce.failsSaying("Line 2 has no '='").err()).contains("Wrote 1 record");
    assertThat(nodes.run("consume halted -e").out()).isEqualTo("1\n");
    nodes.start("produce halted -f no-such-file").failsSaying("no-such-file");
    nodes.command().reading("a").start("produce halted -p 5").failsSaying("partition 5");
  }

  @Test
  void aClosedPipeEndsConsumeQuietlyAndItsGroupLosesNothing() throws IOException {
    nodes.produce("piped", "a b c");
    Pipe pipe = Pipe.open();
    pipe.source().close();

    try (OutputStream closed = Channels.newOutputStream(pipe.sink())) {
      assertThat(
              nodes.command().writingTo(closed).run("consume piped --from-beginning -g head").err())
          .isEmpty();
    }

    assertThat(nodes.run("consume piped -e -g head").out()).isEqualTo("a\nb\nc\n");
  }

  @Test
  void aClosedPipeDoesNotHideThatProduceLostRecords() throws IOException {
    nodes.run("topic create plugged --set max.message.bytes=1000");
    Pipe pipe = Pipe.open();
    pipe.source().close();

    try (OutputStream closed = Channels.newOutputStream(pipe.sink())) {
      nodes.command().reading("a").writingTo(closed).run("produce plugged -o json");
      nodes
          .command()
          .reading("x".repeat(2_000))
          .writingTo(closed)
          .start("produce plugged -o json")
          .failsSaying("not acknowledged");
    }
  }

  @Test
  void aReaderThatIsSlowerThanTheTimeoutStillGetsEverything() {
    nodes.produce("sipped", "x ".repeat(600));
    ByteArrayOutputStream slow =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            if (size() == 0) {
              await().pollDelay(Duration.ofMillis(2_500)).until(() -> true);
            }
            super.write(bytes, offset, length);
          }
        };

    nodes.command().writingTo(slow).run("consume sipped --to-end --timeout 2s");

    assertThat(slow.toString(UTF_8)).isEqualTo("x\n".repeat(600));
  }

  @Test
  void aMemberWithNoPartitionEndsWhenWhatItsGroupHasNotReadIsDeleted() {
    nodes.produce("expired", "a b c");
    try (Consumer owner =
        nodes.client().consumer(ConsumerOptions.inGroup("idle").withAutoCommit(false))) {
      owner.subscribe("expired");
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> !owner.poll(Duration.ofMillis(100)).isEmpty());
      nodes.client().admin().deleteRecords(new TopicPartition("expired", 0), 3);

      assertThat(nodes.run("consume expired --to-end --group idle").out()).isEmpty();
    }
  }

  @Test
  void anyOtherTroubleWithTheOutputIsAFailure() {
    nodes.produce("unwritten", "a");
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("No space left on device");
          }
        };

    nodes.command().writingTo(full).start("consume unwritten -e").failsSaying("No space left");
  }

  @Test
  void perfWritesAtItsRateAndReadsAllOfItBack() throws IOException {
    InProcess produce =
        nodes
            .command()
            .typing("")
            .run("perf produce --records 2,000 --size 50 --rate 2000 -o json");

    Map<String, Object> figures = produce.json();
    assertThat(figures).containsEntry("records", 2_000);
    assertThat((Integer) figures.get("records_per_second")).isBetween(1, 2_001);
    assertThat(
            Stream.of("p50", "p95", "p99", "p999", "max")
                .map(it -> (Double) figures.get(it + "_ms")))
        .isSorted()
        .allMatch(millis -> millis > 0);
    assertThat(produce.err()).contains("MB/s, p99");
    assertThat(nodes.run("perf consume").rows()).contains("RECORDS 2000");
    assertThat(nodes.run("perf consume -n 7").rows()).contains("RECORDS 7");
    nodes.start("perf produce -n 3 --size 5000000").failsSaying("not acknowledged");
  }

  private static byte[] anyBytes(Random random) {
    byte[] bytes = new byte[random.nextInt(12)];
    random.nextBytes(bytes);
    return switch (random.nextInt(5)) {
      case 0 -> null;
      case 1 -> "\uFEFF\0\r\n\"\\ é😀\u2028\uFFFD".getBytes(UTF_8);
      default -> bytes;
    };
  }

  /** As the client reads them, so that a fault in the JSON cannot hide itself. */
  private List<List<Object>> contents(String topic, int index) {
    TopicPartition partition = new TopicPartition(topic, index);
    long end = nodes.client().admin().offsets(topic, Place.end()).get(partition);
    List<List<Object>> contents = new ArrayList<>();
    try (Consumer consumer = nodes.client().consumer(ConsumerOptions.alone())) {
      consumer.assign(List.of(partition));
      while (contents.size() < end) {
        for (StoredRecord it : consumer.poll(Duration.ofSeconds(1))) {
          contents.add(
              List.of(
                  it.timestampMillis(),
                  Arrays.toString(it.key()),
                  Arrays.toString(it.value()),
                  it.headers()));
        }
      }
    }
    return contents;
  }
}
