package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.LOG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.Acks;
import io.flotilla.log.AppendOptions;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.entry.TestBatches;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded schedules of power cuts under load. Small files make every cut land near a checkpoint. */
class PowerLossTest {
  private static final AppendOptions ALL = new AppendOptions(Acks.ALL, 1, Duration.ofSeconds(2));
  private static final int ROUNDS = Integer.getInteger("powerCuts", 8);

  private final Map<Long, Long> acknowledged = new ConcurrentHashMap<>();
  private final Map<Long, Long> seen = new HashMap<>();
  private final AtomicLong nextValue = new AtomicLong();

  @ParameterizedTest(name = "{0} nodes")
  @ValueSource(ints = {1, 3, 5})
  void noAcknowledgedOrReadableRecordIsLostOrMoved(int size, @TempDir Path root) throws Exception {
    long seed = Long.getLong("seed", size);
    System.out.println("seed " + seed);
    Random random = new Random(seed);
    try (Hosts hosts = new Hosts(root, size)) {
      hosts.withLog();
      for (int round = 0; round < ROUNDS; round++) {
        cutPowerUnderLoad(hosts, random);
        hosts.startAll();
        ReplicatedLog leader = hosts.leader();
        SortedMap<Long, Long> log = Hosts.contents(leader);
        assertThat(log.entrySet().containsAll(acknowledged.entrySet()))
            .as("acknowledged, round " + round)
            .isTrue();
        assertThat(log.entrySet().containsAll(seen.entrySet()))
            .as("once readable, round " + round)
            .isTrue();
        assertThat(log.values()).doesNotHaveDuplicates();
      }
      hosts.awaitEverywhere(List.copyOf(Hosts.contents(hosts.leader()).values()));
    }
  }

  private void cutPowerUnderLoad(Hosts hosts, Random random) throws IOException {
    List<Integer> victims = new ArrayList<>(new TreeSet<>(hosts.runningIds()));
    Collections.shuffle(victims, random);
    int count = random.nextBoolean() ? victims.size() : 1 + random.nextInt(victims.size());
    int goal = acknowledged.size() + 20 + random.nextInt(300);
    Random sizes = new Random(random.nextLong());
    AtomicBoolean writing = new AtomicBoolean(true);
    CompletableFuture<Void> load =
        CompletableFuture.runAsync(
            () -> write(hosts, sizes, writing), task -> new Thread(task).start());
    try {
      await().pollInterval(Duration.ofMillis(1)).until(() -> acknowledged.size() >= goal);
      seen.putAll(Hosts.contents(hosts.leader()));
      hosts.cutPower(random, victims.subList(0, count));
    } finally {
      writing.set(false);
      load.join();
    }
  }

  private void write(Hosts hosts, Random sizes, AtomicBoolean writing) {
    Semaphore window = new Semaphore(8);
    while (writing.get()) {
      window.acquireUninterruptibly();
      long value = nextValue.getAndIncrement();
      hosts
          .serving(LOG)
          .ifPresentOrElse(
              leader ->
                  leader
                      .getValue()
                      .append(TestBatches.sized(value, 100 + sizes.nextInt(8_000)), ALL)
                      .whenComplete(
                          (offset, failure) -> {
                            if (failure == null) {
                              acknowledged.merge(offset, value, (first, second) -> -1L);
                            }
                            window.release();
                          }),
              window::release);
    }
  }

  @Test
  void nobodyLeadsWhileTheOnlyOtherVoterCannotSync(@TempDir Path root) throws IOException {
    try (Hosts hosts = new Hosts(root, 3)) {
      int epoch = hosts.withLog().leader().servingEpoch();
      hosts.disk(3).stallSyncs();
      hosts.stop(1);
      await()
          .during(Hosts.ELECTION_TIMEOUT)
          .until(
              () -> hosts.serving(LOG).isEmpty() && hosts.host(3).leadership(LOG).epoch() == epoch);
      hosts.disk(3).resumeSyncs();
      assertThat(hosts.leader().servingEpoch()).isGreaterThan(epoch);
    }
  }
}
