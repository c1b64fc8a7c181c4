package io.flotilla.chaos.client;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.driver.Content;
import io.flotilla.chaos.driver.Fetched;
import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What sets one workload's clients apart: the topic, the records, the consumers and the ending. By
 * itself it is the append workload. The run's thread calls it, and the clients' use its records.
 */
public class Routine {
  static final int FOLLOWER = Load.PRODUCERS;
  static final int WANDERER = FOLLOWER + 1;

  /** The first process that a workload may use for clients of its own. */
  static final int FIRST_FREE_PROCESS = WANDERER + 1;

  final Load load;
  final Recorder recorder;
  final Progress progress;

  Routine(Load load, Recorder recorder) {
    this.load = load;
    this.recorder = recorder;
    progress = new Progress(load.partitions());
  }

  public static Routine of(Load load, Recorder recorder) {
    return switch (load.workload()) {
      case APPEND -> new Routine(load, recorder);
      case RETENTION -> new RetentionRoutine(load, recorder);
      case COMPACTION -> new CompactionRoutine(load, recorder);
      case CLASSIC_GROUP, CONSUMER_GROUP -> new GroupRoutine(load, recorder);
    };
  }

  /** Creates the topic on that many nodes, and records what it has promised to keep. */
  public void createTopic(int nodes) {
    Topics.create(load, nodes, Map.of());
  }

  /**
   * Reads what is left once the clients have stopped.
   *
   * @param patience how long the cluster may take over each part
   */
  public void finish(Duration patience, Backstage backstage) {
    FinalReader.read(this, patience);
    backstage.inspectReplicas();
  }

  /** The record of a send that has just been recorded. */
  Content contentOf(Event.Send send) {
    return new Content(null, send.value(), "");
  }

  /** The value of the send that a record came from. */
  long valueOf(Content content) {
    return requireNonNull(content.value());
  }

  /** Turns what a poll returns into a history's runs. */
  final List<Event.Run> runsOf(List<Fetched> records) {
    List<Event.Run> runs = new ArrayList<>();
    for (Fetched record : records) {
      Event.Run.append(runs, record.key(), record.offset(), valueOf(record.content()));
    }
    return runs;
  }

  /** Whether the start offsets move, so that a consumer may find its position gone. */
  boolean deletesRecords() {
    return false;
  }

  /** Opens each client that is no producer. One of them must tell {@link Progress} what it read. */
  List<Supplier<Client>> consumers() {
    return List.of(() -> Reader.follower(this), () -> Reader.wanderer(this));
  }
}
