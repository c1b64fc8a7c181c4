package io.flotilla.chaos.client;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;

/** A consumer that records each of its operations. It belongs to one thread. */
final class Reader {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

  private final int process;
  private final Load load;
  private final Recorder recorder;
  private final KafkaConsumer<Long, Long> consumer;
  private final Map<Integer, Long> positions = new HashMap<>();
  private boolean hasComplained;

  private Reader(int process, Load load, Recorder recorder, int fetchBytes) {
    this.process = process;
    this.load = load;
    this.recorder = recorder;
    consumer = load.newConsumer(fetchBytes);
  }

  /** Follows every key from its start, and so reads each record as soon as it is readable. */
  static Client follower(int process, Load load, Recorder recorder, Progress progress) {
    Reader reader = new Reader(process, load, recorder, 1 << 20);
    reader.assign(load.keys());
    load.keys().forEach(key -> reader.seek(key, 0));
    return reader.repeating(Duration.ofMillis(40), () -> reader.poll().forEach(progress::read));
  }

  /**
   * Jumps about in what has been read before, and so reads old files after restarts and repairs.
   */
  static Client wanderer(int process, Load load, Recorder recorder, Progress progress) {
    Reader reader = new Reader(process, load, recorder, 4 << 10);
    Generator generator = new Generator(load.seed(), process, load.partitions());
    return reader.repeating(
        Duration.ofMillis(150),
        () -> {
          Generator.Jump jump = generator.nextJump();
          reader.assign(List.of(jump.key()));
          reader.seek(jump.key(), (long) (jump.share() * progress.readEnd(jump.key())));
          reader.poll();
        });
  }

  private Client repeating(Duration rest, Runnable work) {
    return Client.repeating(rest, work, () -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
  }

  private void assign(List<Integer> keys) {
    recorder.record(new Event.Assign(process, keys));
    positions.clear();
    consumer.assign(load.partitionsOf(keys));
  }

  private void seek(int key, long offset) {
    recorder.record(new Event.Seek(process, key, offset));
    positions.put(key, offset);
    consumer.seek(load.partition(key), offset);
  }

  private List<Event.Run> poll() {
    recorder.record(new Event.Poll(process));
    try {
      List<Event.Run> runs = Runs.of(consumer.poll(POLL_TIMEOUT));
      recorder.record(new Event.PollOk(process, runs));
      runs.forEach(run -> positions.put(run.key(), run.end()));
      return runs;
    } catch (KafkaException e) {
      recorder.record(new Event.PollFail(process, e.toString()));
      recover(e);
      return List.of();
    }
  }

  /**
   * The client retries all that may pass, so what it throws is a damaged batch or a position that
   * is gone. It starts such a key again, so that the history shows what the log holds now.
   */
  private void recover(KafkaException error) {
    if (!hasComplained) {
      hasComplained = true;
      recorder.record(new Event.Breach("A consumer got an error that no retry cures: " + error));
    }
    if (error instanceof OffsetOutOfRangeException gone) {
      gone.partitions().forEach(partition -> positions.put(partition.partition(), 0L));
    }
    Map.copyOf(positions).forEach(this::seek);
  }
}
