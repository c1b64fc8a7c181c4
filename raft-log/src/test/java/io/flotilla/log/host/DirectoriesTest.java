package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.ALL;
import static io.flotilla.log.host.Hosts.LOG;
import static io.flotilla.log.host.Hosts.TIMEOUT;
import static io.flotilla.log.host.Hosts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.Acks;
import io.flotilla.log.AppendOptions;
import io.flotilla.log.LogException.Reason;
import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.StartException;
import io.flotilla.log.disk.FaultyDisk;
import io.flotilla.log.entry.TestBatches;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Node 1 has two directories. {@link Hosts#LOG} and the vital log are in its first. */
class DirectoriesTest {
  private static final LogId VITAL = new LogId(0);
  private static final LogId OTHER = new LogId(2);
  private static final List<Integer> NODES = List.of(1, 2, 3);

  private Hosts hosts;
  private Path first;
  private Path second;
  private Path aside;

  @BeforeEach
  void prepare(@TempDir Path root) throws IOException {
    hosts = new Hosts(root, 3);
    hosts.moreDirectories.put(1, List.of("second"));
    first = hosts.directory(1);
    second = root.resolve("second");
    aside = root.resolve("aside");
    hosts.startAll();
    hosts.create(VITAL, NODES);
    hosts.withLog().create(OTHER, NODES);
    hosts.awaitInSync(OTHER, NODES);
    hosts.write(0, 3);
  }

  @AfterEach
  void stop() throws IOException {
    hosts.close();
  }

  private List<Set<LogId>> logsByDirectory() {
    return hosts.host(1).directories().stream().map(it -> it.logBytes().keySet()).toList();
  }

  private CompletableFuture<ReplicatedLog> createAsPlaced(LogId id) {
    return hosts.host(1).create(id, hosts.host(1).cluster().join().founders());
  }

  @Test
  void aNewReplicaGoesToTheDirectoryWithTheFewestPartitionsAndStaysThere() {
    hosts.host(1).delete(OTHER).join();
    LongStream.range(3, 6).forEach(id -> hosts.create(new LogId(id), NODES));
    hosts.stop(1);
    hosts.start(1);

    assertThat(logsByDirectory())
        .containsExactly(Set.of(VITAL, LOG, new LogId(4)), Set.of(new LogId(3), new LogId(5)));
    assertThat(hosts.host(1).directories().get(0).logBytes()).containsEntry(LOG, 3000L);
  }

  @Test
  void aFailedDirectoryTakesOnlyItsOwnReplicasOfflineAndTheVitalOneMoves() {
    hosts.disk(1).failSyncsIn(first);
    assertRefused(hosts.leader().append(TestBatches.of(3), ALL), Reason.NOT_LEADER);

    await().until(() -> Set.of(VITAL, LOG).equals(hosts.failedDirectories.get(first)));
    hosts.awaitInSync(LOG, List.of(2, 3));
    assertThat(hosts.host(1).directories().get(0).failure()).contains(FaultyDisk.SYNC_ERROR);
    assertRefused(createAsPlaced(LOG), Reason.DIRECTORY_OFFLINE);
    hosts
        .host(hosts.leaderOf(OTHER))
        .log(OTHER)
        .append(TestBatches.of(1), new AppendOptions(Acks.ALL, 3, TIMEOUT))
        .join();
    createAsPlaced(VITAL).join();
    hosts.awaitInSync(VITAL, NODES);

    hosts.stop(1);
    hosts.disk(1).stopFailingSyncs();
    hosts.start(1);
    assertThat(logsByDirectory()).containsExactly(Set.of(LOG), Set.of(VITAL, OTHER));
    hosts.awaitInSync(LOG, NODES);
  }

  @Test
  void aDirectoryWhoseSyncsHangDoesNotKeepEntriesFromTheOthers() {
    hosts.leader().handOverTo(2).join();
    await()
        .ignoreExceptions()
        .until(
            () ->
                hosts.leaderOf(OTHER) == 2
                    || hosts.host(hosts.leaderOf(OTHER)).log(OTHER).handOverTo(2).join() != null);
    hosts.disk(1).stallSyncsIn(second);
    // More than the window that one node has for another.
    hosts.host(2).log(OTHER).append(TestBatches.sized(1, 25 << 20), ALL).join();

    assertThat(
            hosts.log(2).append(TestBatches.of(3), new AppendOptions(Acks.ALL, 3, TIMEOUT)).join())
        .isEqualTo(3);
  }

  @Test
  void aNewDirectoryInNewFoldersComesThroughAPowerCut() throws IOException {
    hosts.stop(1);
    hosts.moreDirectories.put(1, List.of("second", "a/b/c/d/e/f/third"));
    Member before = hosts.start(1).self();
    hosts.cutPower(new Random(1), List.of(1));

    assertThat(hosts.start(1).self()).isEqualTo(before);
  }

  @Test
  void theLastDirectoryToFailStopsTheHost() {
    hosts.disk(1).failSyncs();
    hosts.leader().append(TestBatches.of(3), ALL);
    hosts.host(hosts.leaderOf(OTHER)).log(OTHER).append(TestBatches.of(1), ALL);

    await().until(() -> hosts.faults.remove(1) instanceof SyncFailedException);
    assertThat(hosts.failedDirectories).hasSize(1);
  }

  @Test
  void aDirectoryThatCannotBeOpenedKeepsItsReplicasOfflineUntilItIsBack() throws IOException {
    hosts.stop(1);
    Files.move(second, aside);
    Files.createFile(second);
    hosts.start(1);
    assertRefused(createAsPlaced(OTHER), Reason.DIRECTORY_OFFLINE);
    hosts.awaitInSync(LOG, NODES);

    hosts.stop(1);
    Files.delete(second);
    Files.move(aside, second);
    hosts.start(1);
    hosts.awaitInSync(OTHER, NODES);
  }

  @Test
  void theReplicasOfAnEmptiedDirectoryAreRefilledAndTheOldOnesNeverCountAgain() throws IOException {
    hosts.stop(1);
    Files.move(first, aside);
    hosts.restart(1);
    hosts.awaitInSync(LOG, NODES);
    hosts.write(3, 5);
    hosts.awaitEverywhere(List.of(0L, 1L, 2L, 3L, 4L));

    hosts.stop(1);
    Damage.delete(first);
    Files.move(aside, first);
    assertThat(hosts.start(1).logIds()).containsExactlyInAnyOrder(VITAL, OTHER);
    assertThat(hosts.files(1))
        .as("the files are gone before the log can be created again")
        .isEmpty();
    createAsPlaced(LOG).join();
    hosts.awaitEverywhere(List.of(0L, 1L, 2L, 3L, 4L));
  }

  @Test
  void anOnlyReplicaSurvivesAStartWithoutItsDirectory() throws IOException {
    LogId only = new LogId(3);
    hosts.create(only, List.of(1));
    hosts.host(hosts.leaderOf(only)).log(only).append(TestBatches.of(7), ALL).join();
    List<Member> placed = List.of(hosts.host(1).self());
    hosts.stop(1);
    Files.move(first, aside);
    hosts.start(1).create(only, placed).join();
    await().until(() -> hosts.beyondRepair.containsKey(only));

    hosts.stop(1);
    hosts.moreDirectories.put(1, List.of("second", "aside"));
    hosts.start(1);

    assertThat(Hosts.contents(hosts.host(hosts.leaderOf(only)).log(only))).containsValue(7L);
  }

  @Test
  void aDirectoryFromAnEarlierLifeOfTheNodeIsRefused() throws IOException {
    hosts.stop(1);
    Files.move(second, aside);
    Damage.delete(first);
    hosts.start(1);
    hosts.stop(1);
    hosts.moreDirectories.put(1, List.of("second", "aside"));

    assertThatThrownBy(() -> hosts.start(1))
        .isInstanceOf(StartException.class)
        .hasMessageContaining("do not belong together");
  }
}
