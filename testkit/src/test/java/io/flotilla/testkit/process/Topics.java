package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.testkit.ProcessCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** Brings topics of three replicas into a known state. */
final class Topics {
  private Topics() {}

  static void create(ProcessCluster cluster, String topic, int partitions) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrap()))) {
      admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 3))).all().get();
    }
    awaitSettled(cluster, topic);
  }

  /** Waits until every node sees each partition with a full ISR, under its preferred leader. */
  static void awaitSettled(ProcessCluster cluster, String topic) {
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () -> {
              for (int id : cluster.nodeIds()) {
                assertThat(Wire.partitions(cluster.address(id), topic))
                    .isNotEmpty()
                    .allMatch(partition -> partition.isrNodes().size() == 3)
                    .allMatch(partition -> partition.leaderId() == partition.replicaNodes().get(0));
              }
            });
  }

  /** The replicas of a settled topic's first partition, with the leader first. */
  static List<Integer> replicas(ProcessCluster cluster, String topic) {
    return Wire.partitions(cluster.address(1), topic).get(0).replicaNodes();
  }
}
