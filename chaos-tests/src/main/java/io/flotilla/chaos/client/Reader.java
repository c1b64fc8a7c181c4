package io.flotilla.chaos.client;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.driver.Driver;
import io.flotilla.chaos.driver.NoAnswerException;
import io.flotilla.chaos.driver.PollException;
import io.flotilla.chaos.driver.Source;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A consumer in no group, which records each of its operations. It belongs to one thread. */
final class Reader implements AutoCloseable {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

  private final int process;
  private final Routine routine;

  private final Recorder recorder;
  private final Source source;
  private final Map<Integer, Long> positions = new HashMap<>();
  private final Set<Integer> refused = new TreeSet<>();
  private boolean hasComplained;

  Reader(int process, Routine routine, int fetchBytes) {
    this.process = process;
    this.routine = routine;

    recorder = routine.recorder;
    source = Driver.of(routine.load, process).openSource(fetchBytes, routine.load.requestTimeout());
  }

  /** Follows every key from its start, and so reads each record as soon as it is readable. */
  static Client follower(Routine routine) {
    Reader reader = new Reader(Routine.FOLLOWER, routine, 1 << 20);
    reader.assign(routine.load.keys());
    routine.load.keys().forEach(key -> reader.seek(key, 0));
    return Client.repeating(
        Duration.ofMillis(40),
        () -> {
          reader.poll().forEach(routine.progress::read);
          reader.skipDeleted();
        },
        reader::close);
  }

  /**
   * Jumps about in what has been read before, and so reads old files after restarts and repairs.
   */
  static Client wanderer(Routine routine) {
    Reader reader = new Reader(Routine.WANDERER, routine, 4 << 10);
    Generator generator =
        new Generator(routine.load.seed(), Routine.WANDERER, routine.load.partitions());
    return Client.repeating(
        Duration.ofMillis(150),
        () -> {
          Generator.Jump jump = generator.nextJump();
          reader.readOnce(jump.key(), routine.progress.offsetAt(jump.key(), jump.share()));
          reader.skipDeleted();
        },
        reader::close);
  }

  void readOnce(int key, long offset) {
    assign(List.of(key));
    seek(key, offset);
    poll();
  }

  /**
   * Asks where keys start and end, and returns nothing if some do not answer. Only a leader that is
   * still in office gives an end, so asking for that first keeps a deposed one from giving a start.
   */
  List<Event.Bounds> bounds(List<Integer> keys) {
    Map<Integer, Long> ends;
    Map<Integer, Long> starts;
    try {
      ends = source.ends(keys);
      starts = source.starts(keys);
    } catch (NoAnswerException e) {
      return List.of();
    }
    List<Event.Bounds> all = new ArrayList<>();
    for (int key : keys) {
      long start = requireNonNull(starts.get(key));
      all.add(new Event.Bounds(process, key, start, requireNonNull(ends.get(key))));
      routine.progress.sawStart(key, start);
    }
    all.forEach(recorder::record);
    return all;
  }

  @Override
  public void close() {
    source.close();
  }

  private void assign(List<Integer> keys) {
    recorder.record(new Event.Assign(process, keys));
    positions.clear();
    refused.clear();
    source.assign(keys);
  }

  private void seek(int key, long offset) {
    recorder.record(new Event.Seek(process, key, offset));
    positions.put(key, offset);
    source.seek(key, offset);
  }

  private List<Event.Run> poll() {
    recorder.record(new Event.Poll(process));
    try {
      List<Event.Run> runs = routine.runsOf(source.poll(POLL_TIMEOUT));
      recorder.record(new Event.PollOk(process, runs));
      runs.forEach(run -> positions.put(run.key(), run.end()));
      return runs;
    } catch (PollException e) {
      recorder.record(new Event.PollFail(process, String.valueOf(e.getMessage())));
      if (routine.deletesRecords() && e.mayBeDeletion()) {
        e.refused().forEach(this::noteRefusal);
      } else {
        recover(e);
      }
      return List.of();
    }
  }

  private void noteRefusal(int key, long offset) {
    recorder.record(new Event.OutOfRange(process, key, offset));
    refused.add(key);
  }

  /** Moves on to the start of each key whose position was refused. */
  private void skipDeleted() {
    if (!refused.isEmpty()) {
      for (Event.Bounds bounds : bounds(List.copyOf(refused))) {
        refused.remove(bounds.key());
        seek(bounds.key(), bounds.start());
      }
    }
  }

  /**
   * The client retries all that may pass, so what it throws is a damaged batch or a position that
   * is gone. It starts such a key again, so that the history shows what the log holds now.
   */
  private void recover(PollException error) {
    if (!hasComplained) {
      hasComplained = true;
      recorder.record(
          new Event.Breach("A consumer got an error that no retry cures: " + error.getMessage()));
    }
    error.refused().keySet().forEach(key -> positions.put(key, 0L));
    Map.copyOf(positions).forEach(this::seek);
  }
}
