package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Driver;
import io.flotilla.chaos.driver.PollException;
import io.flotilla.chaos.driver.Seat;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One member of the run's group, from its join to its end. It commits what it has polled, and once
 * more before it gives a key up. It belongs to one thread.
 */
final class Member implements Seat.Listener, AutoCloseable {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

  private final int process;
  private final Routine routine;

  private final Recorder recorder;
  private final Seat seat;
  private final Set<Integer> owned = new TreeSet<>();

  /** The keys whose first records, still to come, show from which offset the member resumes. */
  private final Set<Integer> resuming = new HashSet<>();

  private final List<Event.Run> uncommitted = new ArrayList<>();
  private Event.@Nullable Owns announced;

  Member(int process, Routine routine) {
    this.process = process;
    this.routine = routine;

    recorder = routine.recorder;
    seat = Driver.ofMember(routine.load, process).join(process, this);
  }

  /** Commits before it polls, so a member that is killed has always left some work undone. */
  void work() {
    commit();
    try {
      take(routine.runsOf(seat.poll(POLL_TIMEOUT)));
    } catch (PollException e) {
      recorder.record(new Event.Poll(process));
      recorder.record(new Event.PollFail(process, String.valueOf(e.getMessage())));
    }
  }

  private void take(List<Event.Run> runs) {
    Event.Owns owns = new Event.Owns(process, seat.generation(), List.copyOf(owned));
    // A member that was fenced has no generation, and learns only later that its keys are lost.
    if (owns.generation() > 0 && !owns.equals(announced)) {
      announced = owns;
      recorder.record(owns);
    }
    for (Event.Run run : runs) {
      if (resuming.remove(run.key())) {
        recorder.record(new Event.FetchedOffset(process, run.key(), run.offset()));
      }
    }
    // Keys come and go during the call, so the poll is recorded as if it had begun after that.
    recorder.record(new Event.Poll(process));
    recorder.record(new Event.PollOk(process, runs));
    uncommitted.addAll(runs);
  }

  private void commit() {
    if (uncommitted.isEmpty()) {
      return;
    }
    Map<Integer, Long> offsets = new TreeMap<>();
    uncommitted.forEach(run -> offsets.put(run.key(), run.end()));
    List<Event.Position> positions = new ArrayList<>();
    offsets.forEach((key, offset) -> positions.add(new Event.Position(key, offset)));
    recorder.record(new Event.Commit(process, positions));
    Event end = seat.commit(offsets);
    recorder.record(end);
    if (end instanceof Event.CommitOk) {
      uncommitted.forEach(routine.progress::read);
      uncommitted.clear();
    }
  }

  @Override
  public void assigned(List<Integer> keys) {
    if (!keys.isEmpty()) {
      owned.addAll(keys);
      resuming.addAll(keys);
      recorder.record(new Event.Assign(process, List.copyOf(owned)));
      recorder.record(new Event.FetchOffsets(process, keys));
    }
  }

  @Override
  public void revoked(List<Integer> keys) {
    commit();
    lost(keys);
  }

  @Override
  public void lost(List<Integer> keys) {
    keys.forEach(owned::remove);
    uncommitted.removeIf(run -> keys.contains(run.key()));
  }

  /** Ends with no commit and no farewell. */
  void kill() {
    uncommitted.clear();
    seat.vanish();
    recorder.record(new Event.MemberEnded(process, true));
  }

  @Override
  public void close() {
    commit();
    uncommitted.clear();
    seat.leave();
    recorder.record(new Event.MemberEnded(process, false));
  }
}
