package io.flotilla.chaos.run;

import io.flotilla.chaos.client.Progress;
import io.flotilla.chaos.cluster.Cluster;
import io.flotilla.chaos.cluster.OwnCluster;
import io.flotilla.chaos.cluster.Probe;
import io.flotilla.chaos.cluster.View;
import io.flotilla.chaos.driver.Load;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Waits for a cluster to serve again, for no longer than its bound. */
final class Recovery {
  private final Cluster cluster;
  private final Probe probe;
  private final int keys;
  private final Progress progress;

  Recovery(Cluster cluster, Load load, Progress progress) {
    this.cluster = cluster;
    this.probe = new Probe(cluster, load.topic());
    this.keys = load.partitions();
    this.progress = progress;
  }

  /** Waits for each key to take new writes, and returns whether all did. */
  boolean awaitNewWrites(Duration time) {
    IntPredicate served = progress.servedFromNow();
    return Wait.until(() -> IntStream.range(0, keys).allMatch(served), time);
  }

  /**
   * Waits for new writes and for every node. Replicas may still lag, as they do in life when the
   * next fault comes. Returns what is wrong with each key, if anything still is.
   */
  Map<Integer, String> betweenFaults() {
    return await(false, key -> {});
  }

  /** The same, and for every replica to be in sync. The listener hears of each key when it is. */
  Map<Integer, String> inFull(IntConsumer onRecovered) {
    return await(true, onRecovered);
  }

  private Map<Integer, String> await(boolean inSync, IntConsumer onRecovered) {
    IntPredicate served = progress.servedFromNow();
    Map<Integer, String> problems = new TreeMap<>();
    IntStream.range(0, keys).forEach(key -> problems.put(key, "it took no new write"));
    Wait.until(
        () -> {
          List<Integer> writable = problems.keySet().stream().filter(served::test).toList();
          if (!writable.isEmpty()) {
            IntFunction<Optional<String>> trouble = inspect(inSync);
            for (int key : writable) {
              trouble
                  .apply(key)
                  .ifPresentOrElse(
                      problem -> problems.put(key, problem),
                      () -> {
                        problems.remove(key);
                        onRecovered.accept(key);
                      });
            }
          }
          return problems.isEmpty() || cluster.hasDeadNode();
        },
        cluster.recoveryBound());
    return problems;
  }

  /** Looks at the nodes once, and returns what is wrong with each key. */
  private IntFunction<Optional<String>> inspect(boolean inSync) {
    List<Integer> nodes = cluster.nodeIds();
    List<Integer> answering = probe.answering(nodes, cluster.failureTimeout());
    if (!answering.equals(nodes)) {
      return key -> Optional.of("only nodes " + answering + " answered");
    }
    if (!inSync) {
      return key -> Optional.empty();
    }
    List<View> views = probe.views(nodes);
    boolean whole = !(cluster instanceof OwnCluster own) || own.isWhole();
    return key -> {
      List<List<Integer>> isrs = views.stream().map(view -> view.inSync(key)).toList();
      if (isrs.size() < nodes.size() || !isrs.stream().allMatch(isr -> isr.containsAll(nodes))) {
        return Optional.of("the nodes gave its ISR as " + isrs);
      }
      return whole
          ? Optional.empty()
          : Optional.of("another log, or the metadata, lacked a replica");
    };
  }
}
