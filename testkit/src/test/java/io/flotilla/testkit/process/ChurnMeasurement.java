package io.flotilla.testkit.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.launch.NodeProcess;
import io.flotilla.testkit.ProcessCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Creates, writes to and deletes topics in turn, and prints what each node holds. It needs Linux,
 * and runs only when it is named: see CONTRIBUTING.md.
 */
class ChurnMeasurement {
  private static final int TOPICS = Integer.getInteger("topics", 5_000);
  private static final int SAMPLES = 5;
  private static final int SLACK = 8;

  /** The metadata remembers the outcomes of its last 20,000 commands, two for each topic. */
  private static final long REMEMBERED_BYTES_PER_TOPIC = 1_000;

  private static final int REMEMBERED_TOPICS = 10_000;

  private record Usage(long heapBytes, int threads, int openFiles, long logBytes, long allBytes) {}

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void topicsThatComeAndGoLeaveNothingBehind(@TempDir Path directory) throws Exception {
    try (ProcessCluster cluster =
            ProcessCluster.start(directory, 3, Map.of("auto.create.topics.enable", "false"));
        Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrap()))) {
      List<NodeProcess> nodes = new LocalCluster(directory).nodes();
      int step = TOPICS / SAMPLES;
      System.out.println("topics node heap_KiB threads open_files logs_KiB directory_KiB");
      churn(cluster, admin, 0, step);
      List<Usage> first = sample(nodes, step);
      List<Usage> last = first;
      for (int done = step; done < TOPICS; done += step) {
        churn(cluster, admin, done, done + step);
        last = sample(nodes, done + step);
      }
      long remembered = Math.max(0, Math.min(TOPICS, REMEMBERED_TOPICS) - step);
      long allowedGrowth = (2 << 20) + remembered * REMEMBERED_BYTES_PER_TOPIC;
      for (int i = 0; i < nodes.size(); i++) {
        assertThat(last.get(i).heapBytes).isLessThan(first.get(i).heapBytes + allowedGrowth);
        assertThat(last.get(i).threads).isLessThan(first.get(i).threads + SLACK);
        assertThat(last.get(i).openFiles).isLessThan(first.get(i).openFiles + SLACK);
        assertThat(last.get(i).logBytes).isLessThan(4 << 20);
      }
    }
  }

  private static void churn(ProcessCluster cluster, Admin admin, int from, int to)
      throws Exception {
    // A producer asks about every topic that it has used lately, so none is kept for long.
    for (int first = from; first < to; first += 50) {
      try (Producer<byte[], byte[]> producer =
          new KafkaProducer<>(
              Map.of(
                  "bootstrap.servers", cluster.bootstrap(), "linger.ms", 0, "retry.backoff.ms", 1),
              new ByteArraySerializer(),
              new ByteArraySerializer())) {
        for (int i = first; i < Math.min(to, first + 50); i++) {
          String name = "topic-" + i;
          admin.createTopics(List.of(new NewTopic(name, 1, (short) 3))).all().get();
          producer.send(new ProducerRecord<>(name, new byte[1024])).get();
          admin.deleteTopics(List.of(name)).all().get();
        }
      }
    }
  }

  private static List<Usage> sample(List<NodeProcess> nodes, int topics) throws Exception {
    List<Usage> usages = new ArrayList<>();
    for (NodeProcess node : nodes) {
      File logs = node.dataDirectory().resolve("logs").toFile();
      await("only the metadata's folder is left").until(() -> logs.list().length == 1);
      String pid = Files.readString(node.dataDirectory().resolveSibling("pid")).strip();
      Usage usage =
          new Usage(
              liveHeapBytes(pid),
              Path.of("/proc", pid, "task").toFile().list().length,
              Path.of("/proc", pid, "fd").toFile().list().length,
              bytesIn(logs),
              bytesIn(node.dataDirectory().toFile()));
      usages.add(usage);
      System.out.printf(
          "%6d %4d %8d %7d %10d %8d %13d%n",
          topics,
          usages.size(),
          usage.heapBytes >> 10,
          usage.threads,
          usage.openFiles,
          usage.logBytes >> 10,
          usage.allBytes >> 10);
    }
    return usages;
  }

  /** A class histogram follows a full collection, and ends with the total of bytes. */
  static long liveHeapBytes(String pid) throws IOException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process process = new ProcessBuilder(jcmd.toString(), pid, "GC.class_histogram").start();
    String histogram = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }

  private static long bytesIn(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Stream.of(children).mapToLong(ChurnMeasurement::bytesIn).sum();
  }
}
