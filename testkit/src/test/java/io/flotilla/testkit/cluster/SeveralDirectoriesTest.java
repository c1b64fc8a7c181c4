package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.FaultyDisk;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.testkit.EmbeddedCluster;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nodes with two disks each. */
class SeveralDirectoriesTest {
  private final Map<String, FaultyDisk> disksOfNodeOne =
      new ConcurrentHashMap<>(Map.of("left", new FaultyDisk(), "right", new FaultyDisk()));
  @TempDir private Path directory;
  private EmbeddedCluster cluster;
  private Clients clients;

  private void start(int nodes) {
    cluster =
        EmbeddedCluster.start(
            directory,
            nodes,
            Map.of("log.dirs", "left,right"),
            id -> id == 1 ? oneDiskForEachDirectory() : Disk.local());
    clients = new Clients(cluster);
  }

  @AfterEach
  void stop() {
    clients.close();
    cluster.close();
  }

  @Test
  void replicasAreSpreadAndAFailedDiskTakesOnlyItsOwnThoughItHadTheMetadata() throws Exception {
    start(3);
    clients.create("spread", 6);
    clients.writeToAll("spread", "before");
    assertThat(describe().values()).hasSize(2).allMatch(it -> it.replicaInfos().size() == 3);
    Path failing = directoryOfMetadata();
    Path sound = failing.resolveSibling(failing.endsWith("left") ? "right" : "left");
    var survivors = describe().get(sound.toString()).replicaInfos().keySet();

    disksOfNodeOne.get(failing.getFileName().toString()).failSyncs();

    assertThat(clients.writeToAll("spread", "after")).containsOnly(1L);
    eventually().until(() -> describe().get(failing.toString()).error() != null);
    assertThat(describe().get(failing.toString()).error())
        .isInstanceOf(KafkaStorageException.class);
    assertThat(describe().get(sound.toString()).replicaInfos()).containsOnlyKeys(survivors);
    eventually()
        .untilAsserted(
            () ->
                assertThat(clients.partitions("spread"))
                    .filteredOn(it -> Clients.ids(it.isr()).contains(1))
                    .map(it -> new TopicPartition("spread", it.partition()))
                    .containsExactlyInAnyOrderElementsOf(survivors));

    // With another node down, both the metadata and the new topic need node 1 for a majority.
    LoneLog later = new LoneLog(cluster, clients, "later").create(Map.of());
    eventually().until(() -> inSyncOnMetadata().contains(1));
    cluster.halt(3);
    later.set("retention.ms", "-1");
    assertThat(later.write("a=1")).isZero();
    assertThat(directoryOfMetadata()).isEqualTo(sound);
  }

  @Test
  void aNodeStartsWithADeadDiskAndRefillsTheOneThatReplacesIt() throws Exception {
    start(3);
    clients.create("spread", 4);
    clients.writeToAll("spread", "before");
    Path dead = directoryOfMetadata();
    String name = dead.getFileName().toString();
    cluster.halt(1);
    disksOfNodeOne.get(name).failSyncs();

    cluster.start(1);

    eventually().until(() -> partitionsInSyncOnNodeOne() == 2);
    assertThat(describe().get(dead.toString()).error()).isInstanceOf(KafkaStorageException.class);
    LoneLog later = new LoneLog(cluster, clients, "later").create(Map.of());
    eventually().until(() -> later.replicaOn(1) != null);

    cluster.halt(1);
    Files.move(dead, directory.resolve("discarded"));
    disksOfNodeOne.put(name, new FaultyDisk());
    cluster.start(1);

    eventually().until(() -> partitionsInSyncOnNodeOne() == 4);
    assertThat(describe().values())
        .allMatch(it -> it.error() == null && !it.replicaInfos().isEmpty());
  }

  @Test
  void aLoneNodeThatLosesItsMetadataStopsAndIsWholeOnceTheDiskIsMended() throws Exception {
    start(1);
    clients.create("spread", 2);
    clients.writeToAll("spread", "before");
    String name = directoryOfMetadata().getFileName().toString();

    disksOfNodeOne.get(name).failSyncs();
    cluster.node(1).cluster().createTopic(NewTopic.withDefaults("unsynced"), false, Duration.ZERO);

    assertThat(cluster.node(1).stopped())
        .failsWithin(Duration.ofSeconds(30))
        .withThrowableThat()
        .withMessageContaining("metadata cannot be repaired");
    disksOfNodeOne.put(name, new FaultyDisk());
    cluster.start(1);
    assertThat(List.of(clients.read("spread", 0), clients.read("spread", 1)))
        .containsOnly(List.of("before"));
  }

  private long partitionsInSyncOnNodeOne() throws Exception {
    return clients.partitions("spread").stream()
        .filter(it -> Clients.ids(it.isr()).contains(1))
        .count();
  }

  private List<Integer> inSyncOnMetadata() {
    return List.copyOf(cluster.node(2).logs().leadership(MetadataImage.LOG_ID).inSync());
  }

  private Map<String, LogDirDescription> describe() throws Exception {
    return clients.admin().describeLogDirs(List.of(1)).allDescriptions().get().get(1);
  }

  private Path directoryOfMetadata() {
    return cluster.node(1).logs().directories().stream()
        .filter(status -> status.logBytes().containsKey(MetadataImage.LOG_ID))
        .map(DirectoryStatus::path)
        .findFirst()
        .orElseThrow();
  }

  /** Every method of a disk takes a path first. */
  private Disk oneDiskForEachDirectory() {
    Path right = directory.resolve("node-1").resolve("right");
    return (Disk)
        Proxy.newProxyInstance(
            Disk.class.getClassLoader(),
            new Class<?>[] {Disk.class},
            (self, method, arguments) -> {
              String name = ((Path) arguments[0]).startsWith(right) ? "right" : "left";
              try {
                return method.invoke(disksOfNodeOne.get(name), arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
