package io.flotilla.chaos.client;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.driver.Driver;
import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.driver.PollException;
import io.flotilla.chaos.driver.Source;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads every key from its start to its end, with a new consumer, once all sends have ended. */
final class FinalReader {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

  private final Routine routine;
  private final Load load;
  private final Recorder recorder;
  private final Source source;
  private final Duration patience;
  private final Set<Integer> unfinished;
  private Map<Integer, Long> ends = Map.of();

  private FinalReader(Routine routine, Source source, Duration patience) {
    this.routine = routine;
    this.source = source;
    this.patience = patience;
    load = routine.load;
    recorder = routine.recorder;
    unfinished = new HashSet<>(load.keys());
  }

  /**
   * Gives up on the keys that are left once no record has come for the given time. With both
   * libraries, it uses the one that the follower does not.
   *
   * @return the end offset of each key
   */
  static Map<Integer, Long> read(Routine routine, Duration patience) {
    try (Source source = Driver.of(routine.load, Routine.WANDERER).openSource(1 << 20, patience)) {
      return new FinalReader(routine, source, patience).read();
    }
  }

  private Map<Integer, Long> read() {
    try {
      source.assign(unfinished);
      settleEnds();
      seekToStarts(unfinished);
      readToEnds();
      for (int key : unfinished) {
        long position = source.position(key);
        recorder.record(new Event.Stuck(key, position, endOf(key)));
      }
    } finally {
      for (int key : load.keys()) {
        recorder.record(new Event.FinalRead(key, !unfinished.contains(key)));
      }
    }
    return ends;
  }

  /** Below acks=all the last writes are answered before they commit, and must not count as lost. */
  private void settleEnds() {
    Map<Integer, Long> before = Map.of();
    ends = source.ends(unfinished);
    for (long start = System.nanoTime(); !ends.equals(before) && isWithinPatience(start); ) {
      before = ends;
      Wait.sleep(load.requestTimeout().dividedBy(4));
      ends = source.ends(unfinished);
    }
  }

  private void seekToStarts(Set<Integer> keys) {
    Map<Integer, Long> starts = routine.deletesRecords() ? source.starts(keys) : Map.of();
    for (int key : keys) {
      long start = starts.getOrDefault(key, 0L);
      recorder.record(new Event.FinalBounds(key, start, endOf(key)));
      source.seek(key, start);
    }
  }

  private void readToEnds() {
    for (long last = System.nanoTime(); !unfinished.isEmpty() && isWithinPatience(last); ) {
      for (Event.Run run : poll()) {
        recorder.record(new Event.FinalRecords(run));
        last = System.nanoTime();
      }
      unfinished.removeIf(key -> source.position(key) >= endOf(key));
    }
  }

  /** A deletion that was decided before the limits were lifted may still overtake the read. */
  private List<Event.Run> poll() {
    try {
      return routine.runsOf(source.poll(POLL_TIMEOUT));
    } catch (PollException gone) {
      if (!routine.deletesRecords() || !gone.mayBeDeletion()) {
        throw gone;
      }
      seekToStarts(gone.refused().keySet());
      return List.of();
    }
  }

  private long endOf(int key) {
    return requireNonNull(ends.get(key));
  }

  private boolean isWithinPatience(long sinceNanos) {
    return System.nanoTime() - sinceNanos < patience.toNanos();
  }
}
