package io.flotilla.chaos.cluster;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.node.ChaosNode;
import io.flotilla.chaos.node.Order;
import io.flotilla.chaos.node.OrderDesk;
import io.flotilla.chaos.node.Spans;
import io.flotilla.chaos.node.Survivors;
import io.flotilla.node.launch.Attempt;
import io.flotilla.node.launch.Launcher;
import io.flotilla.node.launch.NodeProcess;
import io.flotilla.node.launch.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One node of an {@link OwnCluster}, over all of its starts. One thread at a time drives it. */
public final class OwnNode {
  private static final Duration TIMEOUT = Duration.ofSeconds(40);

  /** One process of the node, and whether a fault has asked it to end. */
  private record Life(Attempt attempt, AtomicBoolean doomed) {
    Process process() {
      return attempt.process();
    }
  }

  private final int id;
  private final NodeProcess files;
  private final Function<List<String>, Launcher> launchers;
  private final Consumer<String> onDeath;
  private @Nullable Life life;
  private String lastRefusal = "";

  OwnNode(
      int id,
      NodeProcess files,
      Function<List<String>, Launcher> launchers,
      Consumer<String> onDeath) {
    this.id = id;
    this.files = files;
    this.launchers = launchers;
    this.onDeath = onDeath;
  }

  public NodeProcess files() {
    return files;
  }

  /** Whether a node has two data directories, and not one. So every run tries both layouts. */
  public static boolean hasTwoDirectories(int id) {
    return id % 2 == 0;
  }

  static List<Path> directoriesOf(int id, NodeProcess files) {
    Path data = files.dataDirectory();
    return hasTwoDirectories(id) ? List.of(data.resolve("a"), data.resolve("b")) : List.of(data);
  }

  public List<Path> directories() {
    return directoriesOf(id, files);
  }

  public boolean isAlive() {
    return life != null && life.process().isAlive();
  }

  /** Starts the node if it is down, and does not wait for it. */
  public void start() {
    start(List.of());
  }

  /** The same, with an order that is carried out before the node opens its directory. */
  public void startWith(String order) {
    start(List.of("-D" + ChaosNode.FIRST_ORDER + "=" + order));
  }

  private void start(List<String> jvmOptions) {
    if (isAlive()) {
      return;
    }
    Folders.delete(OrderDesk.portFile(files));
    Life next = new Life(launchers.apply(jvmOptions).spawn(files), new AtomicBoolean());
    life = next;
    next.process()
        .onExit()
        .thenRun(
            () -> {
              if (!next.doomed.get()) {
                onDeath.accept(next.attempt.reason());
              }
            });
  }

  /** Says that a fault is about to end the process, and returns it. */
  public Process doom() {
    Life current = requireNonNull(life);
    if (current.process().isAlive()) {
      current.doomed.set(true);
    }
    return current.process();
  }

  /** Sends SIGKILL, and returns once the process is gone, even on an interrupted thread. */
  public void kill() {
    if (isAlive()) {
      doom().destroyForcibly().onExit().join();
    }
  }

  /** Waits for the process to end, and returns its status; or kills it, and returns none. */
  public OptionalInt awaitExit() {
    if (Wait.until(() -> !isAlive(), TIMEOUT)) {
      return OptionalInt.of(requireNonNull(life).process().exitValue());
    }
    kill();
    return OptionalInt.empty();
  }

  /** Gives an order, once a node that is starting can take it, and returns the answer. */
  public String ask(String order) {
    Wait.until(() -> !isAlive() || Files.exists(OrderDesk.portFile(files)), TIMEOUT);
    try {
      return OrderDesk.ask(files, order);
    } catch (IOException e) {
      throw new ChaosException(files + " failed at " + order + ": " + e.getMessage() + ".", e);
    }
  }

  /** Gives an order whose answer is a number. */
  public long count(Order question) {
    return Long.parseLong(ask(question.with()));
  }

  /** Whether the node has read its directory, and so takes part in elections. */
  public boolean hasRecovered() {
    return Boolean.parseBoolean(ask(Order.HAS_RECOVERED.with()));
  }

  /** Has the node read all of its replicas; nothing if one is missing or cannot be read. */
  public Optional<Replicas> replicas(String topic, int partitions) {
    try {
      return Optional.of(
          new Replicas(
              Spans.parse(ask(Order.DIGEST_METADATA.with())),
              IntStream.range(0, partitions)
                  .mapToObj(key -> Spans.parse(ask(Order.DIGEST_PARTITION.with(key, topic))))
                  .toList()));
    } catch (ChaosException unreadable) {
      lastRefusal = String.valueOf(unreadable.getMessage());
      return Optional.empty();
    }
  }

  /** Why {@link #replicas} last gave nothing, in a sentence; empty if it never has. */
  public String lastRefusal() {
    return lastRefusal;
  }

  /** Has the node list one compacted replica; nothing if that cannot be read just now. */
  public Optional<Event.ReplicaRecords> survivors(String topic, int partition) {
    try {
      String answer = ask(Order.LIST_SURVIVORS.with(partition, topic));
      return Optional.of(Survivors.parse(id, partition, answer));
    } catch (ChaosException unreadable) {
      return Optional.empty();
    }
  }

  /** Whether the text is in the last lines that the node has logged since it was started. */
  public boolean hasLogged(String text) {
    return requireNonNull(life).attempt.logTail().stream().anyMatch(line -> line.contains(text));
  }
}
