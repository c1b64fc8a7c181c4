package io.flotilla.log.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.Acks;
import io.flotilla.log.AppendOptions;
import io.flotilla.log.HostConfig;
import io.flotilla.log.HostListener;
import io.flotilla.log.LogException;
import io.flotilla.log.LogId;
import io.flotilla.log.LogPolicy;
import io.flotilla.log.Member;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.FaultyDisk;
import io.flotilla.log.entry.TestBatches;
import io.flotilla.log.entry.TestRecords;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.slf4j.LoggerFactory;

/** Real hosts in this JVM, numbered from 1, each on a faulty disk and linked through proxies. */
final class Hosts implements AutoCloseable {
  static final LogId LOG = new LogId(1);
  static final Duration TIMEOUT = Duration.ofSeconds(20);
  static final Duration ELECTION_TIMEOUT = Duration.ofSeconds(1);
  static final Duration CHECK_INTERVAL = Duration.ofMillis(50);
  static final AppendOptions ALL = new AppendOptions(Acks.ALL, 1, TIMEOUT);
  static final AppendOptions LEADER = new AppendOptions(Acks.LEADER, 1, TIMEOUT);

  /**
   * Below the ports that the system hands to outgoing connections, so a restart finds its own free.
   * Each of the two JVMs that run tests has a range of its own.
   */
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(
          10_000 + 5_000 * (Integer.getInteger("fork", 0) % 2) + new Random().nextInt(4_000));

  static {
    Awaitility.setDefaultTimeout(TIMEOUT);
    Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
  }

  final Map<Integer, Throwable> faults = new ConcurrentHashMap<>();
  final Map<LogId, String> beyondRepair = new ConcurrentHashMap<>();
  Duration replicaLagTime = HostConfig.DEFAULT_REPLICA_LAG_TIME;
  Duration producerExpiry = HostConfig.DEFAULT_PRODUCER_EXPIRY;
  Duration scrubInterval = HostConfig.DEFAULT_SCRUB_INTERVAL;
  long reservedDiskBytes = 1 << 20;

  int compactionBufferBytes = 1 << 20;
  int journalFileBytes = 128 << 10;

  /** The directories of a host besides its first, by their names. */
  final Map<Integer, List<String>> moreDirectories = new HashMap<>();

  final Map<Path, Set<LogId>> failedDirectories = new ConcurrentHashMap<>();

  private final AtomicLong clockAheadMillis = new AtomicLong();
  private volatile LogPolicy policy = Policies.segmentsOf(256 << 10);
  private final Path root;
  private final Map<Integer, InetSocketAddress> addresses = new TreeMap<>();
  private final Map<Integer, FaultyDisk> disks = new HashMap<>();
  private final Map<Set<Integer>, PeerProxy> links = new HashMap<>();
  private final Map<Integer, LogHost> running = new ConcurrentSkipListMap<>();

  Hosts(Path root, int size) throws IOException {
    this.root = root;
    for (int id = 1; id <= size; id++) {
      addresses.put(id, freeAddress());
      disks.put(id, new FaultyDisk());
      for (int lower = 1; lower < id; lower++) {
        links.put(Set.of(lower, id), new PeerProxy(addresses.get(lower)));
      }
    }
  }

  private static InetSocketAddress freeAddress() {
    while (true) {
      try (ServerSocket socket =
          new ServerSocket(NEXT_PORT.incrementAndGet(), 1, InetAddress.getLoopbackAddress())) {
        return (InetSocketAddress) socket.getLocalSocketAddress();
      } catch (IOException taken) {
        LoggerFactory.getLogger(Hosts.class).debug("Trying the next port", taken);
      }
    }
  }

  /** Starts all hosts, and creates {@link #LOG} on them with node 1 as its leader. */
  Hosts withLog() {
    startAll();
    create(LOG, List.copyOf(addresses.keySet()));
    awaitInSync(LOG, addresses.keySet());
    // On a busy machine node 1 can be too slow to win the first election.
    leader().handOverTo(1).join();
    await().until(() -> leaderOf(LOG) == 1);
    awaitInSync(LOG, addresses.keySet());
    return this;
  }

  void startAll() {
    addresses.keySet().stream().filter(id -> !running.containsKey(id)).forEach(this::start);
    await()
        .until(
            () ->
                running.values().stream()
                    .allMatch(host -> host.reachableNodes().size() == addresses.size()));
  }

  HostConfig config(int id) {
    Map<Integer, InetSocketAddress> founders = new HashMap<>(addresses);
    founders.replaceAll((other, address) -> other < id ? link(id, other).address() : address);
    return new HostConfig(
        id,
        Stream.concat(
                Stream.of(directory(id)),
                moreDirectories.getOrDefault(id, List.of()).stream().map(root::resolve))
            .toList(),
        addresses.get(id),
        founders,
        ELECTION_TIMEOUT,
        replicaLagTime,
        producerExpiry,
        scrubInterval,
        CHECK_INTERVAL,
        CHECK_INTERVAL,
        compactionBufferBytes,
        journalFileBytes,
        reservedDiskBytes);
  }

  LogHost start(int id) {
    LogHost host =
        LogHost.open(
            config(id),
            new Platform(disk(id), () -> Instant.ofEpochMilli(nowMillis()), new TestRecords()),
            new HostListener() {
              @Override
              public void failed(Throwable cause) {
                faults.put(id, cause);
              }

              @Override
              public void directoryFailed(Path directory, Set<LogId> replicas) {
                failedDirectories.put(directory, replicas);
              }

              @Override
              public void beyondRepair(LogId log, String reason) {
                beyondRepair.put(log, reason);
              }

              @Override
              public CompletableFuture<byte[]> called(int fromNodeId, byte[] request) {
                if (request.length == 2) {
                  return CompletableFuture.completedFuture(
                      new byte[ReplicatedLog.MAX_BATCH_BYTES + (2 << 20)]);
                }
                return request.length == 0
                    ? CompletableFuture.failedFuture(new IOException("nothing was asked"))
                    : CompletableFuture.completedFuture(
                        new byte[] {(byte) fromNodeId, (byte) id, request[0]});
              }
            });
    running.put(id, host);
    applyPolicy();
    return host;
  }

  /** For every replica, now and later. */
  void setPolicy(LogPolicy next) {
    policy = next;
    applyPolicy();
  }

  private void applyPolicy() {
    running
        .values()
        .forEach(
            host ->
                host.logIds()
                    .forEach(
                        id ->
                            Optional.ofNullable(host.log(id))
                                .ifPresent(log -> log.setPolicy(policy))));
  }

  /** The time on the clock that the hosts are given. */
  long nowMillis() {
    return System.currentTimeMillis() + clockAheadMillis.get();
  }

  void letPass(Duration time) {
    clockAheadMillis.addAndGet(time.toMillis());
  }

  /** The names of the files that a host has for {@link #LOG}. */
  List<String> files(int id) throws IOException {
    Path folder = directory(id).resolve("logs").resolve(LOG.toString());
    return Files.exists(folder)
        ? Disk.local().list(folder).stream()
            .map(file -> file.getFileName().toString())
            .sorted()
            .toList()
        : List.of();
  }

  void stop(int id) {
    disk(id).resumeSyncs();
    running.remove(id).close();
  }

  /**
   * Stops a host with no last checkpoint, and with all that it wrote still there, as SIGKILL does.
   */
  void kill(int id) throws IOException {
    Path asItWas = root.resolve("killed");
    disk(id).stallSyncs();
    try (Stream<Path> files = Files.walk(directory(id))) {
      for (Path file : files.toList()) {
        Files.copy(file, asItWas.resolve(directory(id).relativize(file)));
      }
    }
    stop(id);
    Damage.delete(directory(id));
    Files.move(asItWas, directory(id));
  }

  /** Starts a host, and creates {@link #LOG} on it if it has lost that, as its owner would. */
  void restart(int id) {
    LogHost host = start(id);
    host.cluster().thenCompose(cluster -> host.create(LOG, cluster.founders())).join();
    applyPolicy();
  }

  /** Appends batches of 1,000 bytes with the numbers of a range, each in an entry of its own. */
  void write(long from, long to) {
    ReplicatedLog leader = leader();
    LongStream.range(from, to)
        .forEach(value -> leader.append(TestBatches.sized(value, 1000), ALL).join());
  }

  /** Cuts the power of some hosts at the same moment, and restores it without starting them. */
  void cutPower(Random random, Collection<Integer> ids) throws IOException {
    assertThat(faults).isEmpty();
    for (int id : ids) {
      disk(id).losePower(random);
    }
    for (int id : ids) {
      stop(id);
      faults.remove(id);
      disk(id).restorePower();
    }
  }

  void create(LogId log, List<Integer> nodeIds) {
    List<Member> founders = running.values().iterator().next().cluster().join().founders();
    List<Member> members = nodeIds.stream().map(id -> founders.get(id - 1)).toList();
    nodeIds.stream()
        .filter(running::containsKey)
        .forEach(id -> host(id).create(log, members).join());
    applyPolicy();
  }

  void isolate(int id) {
    links.forEach(
        (ends, link) -> {
          if (ends.contains(id)) {
            link.silence();
          }
        });
  }

  void heal() throws IOException {
    for (PeerProxy link : links.values()) {
      link.heal();
    }
  }

  PeerProxy link(int a, int b) {
    return links.get(Set.of(a, b));
  }

  LogHost host(int id) {
    return running.get(id);
  }

  Set<Integer> runningIds() {
    return Set.copyOf(running.keySet());
  }

  FaultyDisk disk(int id) {
    return disks.get(id);
  }

  Path directory(int id) {
    return root.resolve("node-" + id);
  }

  ReplicatedLog log(int id) {
    return host(id).log(LOG);
  }

  /** The replica that serves in the highest epoch, if any does. */
  Optional<Map.Entry<Integer, ReplicatedLog>> serving(LogId log) {
    return running.entrySet().stream()
        .flatMap(
            host ->
                Stream.ofNullable(host.getValue().log(log))
                    .map(replica -> Map.entry(host.getKey(), replica)))
        .filter(replica -> replica.getValue().servingEpoch() >= 0)
        .max(Comparator.comparing(replica -> replica.getValue().servingEpoch()));
  }

  int leaderOf(LogId log) {
    return await().until(() -> serving(log), Optional::isPresent).orElseThrow().getKey();
  }

  int awaitLeaderOtherThan(int id) {
    return await().until(() -> leaderOf(LOG), leader -> leader != id);
  }

  ReplicatedLog leader() {
    return log(leaderOf(LOG));
  }

  /** Waits until each of some nodes knows that exactly they are in sync. */
  void awaitInSync(LogId log, Collection<Integer> nodeIds) {
    await()
        .untilAsserted(
            () ->
                nodeIds.forEach(
                    id ->
                        assertThat(host(id).leadership(log).inSync())
                            .containsExactlyInAnyOrderElementsOf(nodeIds)));
  }

  /** Waits until every running replica holds exactly these numbers, in order. */
  void awaitEverywhere(List<Long> values) {
    await()
        .ignoreExceptionsInstanceOf(CompletionException.class)
        .untilAsserted(
            () ->
                running
                    .keySet()
                    .forEach(
                        id ->
                            assertThat(List.copyOf(contents(log(id)).values()))
                                .as("node " + id)
                                .isEqualTo(values)));
  }

  static SortedMap<Long, Long> contents(ReplicatedLog log) {
    SortedMap<Long, Long> values = new TreeMap<>();
    for (long offset = log.startOffset(); offset < log.committedOffset(); ) {
      Slice slice = log.read(offset, 1 << 20, true).join();
      offset = slice.nextOffset();
      values.putAll(TestBatches.contents(slice));
    }
    return values;
  }

  static void assertRefused(CompletableFuture<?> result, LogException.Reason reason) {
    assertThat(result)
        .failsWithin(TIMEOUT)
        .withThrowableThat()
        .havingCause()
        .isInstanceOfSatisfying(
            LogException.class, refusal -> assertThat(refusal.reason()).isEqualTo(reason));
  }

  /** Asserts that a result does not come for a while. */
  static void assertHeld(CompletableFuture<?> result) {
    await().during(Duration.ofMillis(300)).until(() -> !result.isDone());
  }

  /** Fails the test if a host met a fault that the test did not take note of. */
  @Override
  public void close() throws IOException {
    runningIds().forEach(this::stop);
    for (PeerProxy link : links.values()) {
      link.close();
    }
    if (!faults.isEmpty()) {
      throw new AssertionError("A host failed", faults.values().iterator().next());
    }
  }
}
