package io.flotilla.chaos.node;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flotilla.log.LogId;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.disk.FaultyDisk;
import io.flotilla.node.Node;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** Carries out orders inside a node's process, on one thread at a time. */
final class Saboteur {
  private static final int KILLED_STATUS = 137;

  private final FaultyDisk disk = new FaultyDisk();
  private volatile Duration clockError = Duration.ZERO;
  private final InstantSource clock = () -> Instant.now().plus(clockError);
  private volatile @Nullable Node node;

  Node start(Settings settings) {
    Node started = Node.start(settings, disk, clock);
    node = started;
    return started;
  }

  /** Answers through the callback, since one order ends the process. */
  void obey(String line, Consumer<String> answer) throws IOException {
    List<String> words = List.of(line.split(" ", -1));
    LongSupplier number = () -> Long.parseLong(words.get(1));
    String result = "";
    switch (Order.valueOf(words.get(0))) {
      case SLOW_SYNCS -> disk.slowSyncs(Duration.ofMillis(number.getAsLong()));
      case STALL_SYNCS -> disk.stallSyncsAfter(number.getAsLong());
      case FAIL_SYNCS -> disk.failSyncs();
      case FILL_DISK -> disk.fill();
      case MOVE_CLOCK -> clockError = Duration.ofMillis(number.getAsLong());
      case HEAL -> heal();
      case CUT_POWER -> cutPower(new Random(number.getAsLong()), answer);
      case COUNT_HINDRANCES -> result = String.valueOf(disk.hindrances());
      case READ_CLOCK -> result = String.valueOf(clock.millis());
      case HAS_RECOVERED -> result = String.valueOf(node != null);
      case LIST_SHORT_ISRS -> result = shortIsrs(number.getAsLong());
      case DIGEST_PARTITION -> result = digest(topic(words.get(2)), number.getAsLong());
      case LIST_SURVIVORS ->
          result = Survivors.of(replica(topic(words.get(2)), number.getAsLong()));
      case DIGEST_METADATA -> result = Spans.format(Spans.of(replica(MetadataImage.LOG_ID)));
    }
    answer.accept(result);
  }

  private void heal() {
    disk.resumeSyncs();
    disk.makeRoom();
    clockError = Duration.ZERO;
  }

  /** The node must not get to react, so the disk stays locked until the process is gone. */
  private void cutPower(Random random, Consumer<String> answer) throws IOException {
    synchronized (disk) {
      FaultyDisk.Loss loss = disk.losePower(random);
      answer.accept(
          "had %d unsynced writes and lost %d names".formatted(loss.writes(), loss.names()));
      Runtime.getRuntime().halt(KILLED_STATUS);
    }
  }

  private String shortIsrs(long size) {
    Stream<LogId> partitions =
        node().cluster().image().topics().stream()
            .flatMap(topic -> topic.partitions().stream())
            .map(partition -> partition.logId());
    return Stream.concat(Stream.of(MetadataImage.LOG_ID), partitions)
        .filter(id -> node().logs().leadership(id).inSync().size() < size)
        .map(LogId::toString)
        .collect(joining(" "));
  }

  private String digest(Topic topic, long partition) throws IOException {
    ReplicatedLog log = replica(topic, partition);
    boolean compacted =
        TopicConfig.CLEANUP_POLICY_COMPACT.equals(
            topic.settings().get(TopicConfig.CLEANUP_POLICY_CONFIG));
    return Spans.format(compacted ? Spans.ofLatestValues(log) : Spans.of(log));
  }

  private Topic topic(String name) {
    return requireNonNull(node().cluster().image().topic(name), "it has no such topic");
  }

  private ReplicatedLog replica(Topic topic, long partition) {
    return replica(topic.partitions().get((int) partition).logId());
  }

  private ReplicatedLog replica(LogId id) {
    return requireNonNull(node().logs().log(id), "it has no such replica");
  }

  private Node node() {
    return requireNonNull(node, "it is still recovering");
  }
}
