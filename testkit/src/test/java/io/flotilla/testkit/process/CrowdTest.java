package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.testkit.ProcessCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.MetadataRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many clients ask about many partitions at one moment, as they do when a node comes back. */
class CrowdTest {
  private static final String TOPIC = "wide";
  private static final int PARTITIONS = 4_000;
  private static final int CLIENTS = 1_000;

  private final List<Wire> crowd = new ArrayList<>();
  private final ExecutorService readers = Executors.newCachedThreadPool();

  @AfterEach
  void disconnect() throws IOException {
    readers.shutdown();
    for (Wire wire : crowd) {
      wire.close();
    }
  }

  @Test
  void descriptionsThatTogetherExceedTheHeapAreAllAnswered(@TempDir Path directory)
      throws Exception {
    try (ProcessCluster cluster = ProcessCluster.start(directory, 1, Map.of())) {
      String address = cluster.address(1);
      try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
        admin.createTopics(List.of(new NewTopic(TOPIC, PARTITIONS, (short) 1))).all().get();
      }
      for (int i = 0; i < CLIENTS; i++) {
        Wire wire = new Wire(address);
        crowd.add(wire);
        wire.receive(wire.send(new ApiVersionsRequest.Builder().build()));
      }

      // So the node finds all the requests in one turn of its loop.
      cluster.pause(1);
      for (Wire wire : crowd) {
        wire.send(new MetadataRequest.Builder(List.of(TOPIC), true).build());
      }
      cluster.resume(1);

      for (Future<Integer> replyBytes :
          crowd.stream()
              .map(wire -> readers.submit(() -> wire.receiveFrame().remaining()))
              .toList()) {
        assertThat(replyBytes.get()).isGreaterThan(20 * PARTITIONS);
      }
    }
  }
}
