package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Content;
import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.config.TopicConfig;

/**
 * The retention workload. All keys have one policy, but each third meets another limit first: one
 * has large records and loses them by size, one loses them by age, and one on request.
 */
final class RetentionRoutine extends Routine {
  private static final int KINDS = 3;
  private static final int BY_SIZE = 0;
  static final int ON_REQUEST = 2;
  private static final int PADDING_BYTES = 400;

  /** A batch's header, and a record with its value and the frame of a header, rounded up. */
  private static final int RECORD_BYTES = 61 + 35;

  private final long millis;
  private final long bytes;

  RetentionRoutine(Load load, Recorder recorder) {
    super(load, recorder);
    millis = load.failureTimeout().multipliedBy(6).toMillis();
    // Large records fill it in a third of that time, and small ones never do.
    bytes = millis / 3 * load.rate() / load.partitions() * PADDING_BYTES / 1000;
  }

  static boolean isDeletedOnRequest(int key) {
    return key % KINDS == ON_REQUEST;
  }

  @Override
  public void createTopic(int nodes) {
    for (int key : load.keys()) {
      recorder.record(new Event.Retention(key, millis, bytes, RECORD_BYTES + paddingBytes(key)));
    }
    Map<String, String> settings = new HashMap<>(limits(millis, bytes));
    settings.put(TopicConfig.SEGMENT_MS_CONFIG, Long.toString(load.failureTimeout().toMillis()));
    Topics.create(load, nodes, settings);
  }

  /**
   * Lifts the limits while the replicas are compared. Then the quiet topic has to expire, and to
   * keep its end offsets through a crash with no record left to show them.
   */
  @Override
  public void finish(Duration patience, Backstage backstage) {
    Topics.alter(load, limits(-1, -1));
    super.finish(patience, backstage);
    Topics.alter(load, limits(millis, bytes));
    try (Surveyor surveyor = new Surveyor(this)) {
      if (Wait.until(surveyor::findsAllExpired, patience)) {
        backstage.restartNodes();
        Wait.until(surveyor::findsAllExpired, patience);
      }
    }
  }

  @Override
  Content contentOf(Event.Send send) {
    return new Content(null, send.value(), "x".repeat(paddingBytes(send.key())));
  }

  @Override
  boolean deletesRecords() {
    return true;
  }

  @Override
  List<Supplier<Client>> consumers() {
    return List.of(
        () -> Reader.follower(this), () -> Reader.wanderer(this), () -> new Surveyor(this));
  }

  private static int paddingBytes(int key) {
    return key % KINDS == BY_SIZE ? PADDING_BYTES : 0;
  }

  private static Map<String, String> limits(long millis, long bytes) {
    return Map.of(
        TopicConfig.RETENTION_MS_CONFIG,
        Long.toString(millis),
        TopicConfig.RETENTION_BYTES_CONFIG,
        Long.toString(bytes));
  }
}
