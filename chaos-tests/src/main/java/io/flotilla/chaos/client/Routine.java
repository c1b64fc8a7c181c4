package io.flotilla.chaos.client;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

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
  ProducerRecord<Long, Long> recordOf(Event.Send send) {
    return new ProducerRecord<>(load.topic(), send.key(), null, send.value());
  }

  /** The value of the send that a record came from. */
  long valueOf(ConsumerRecord<Long, Long> record) {
    return record.value();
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
