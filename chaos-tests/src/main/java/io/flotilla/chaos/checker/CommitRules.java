package io.flotilla.chaos.checker;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.InconsistentEventException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds the group's offset of each key to being a register. A fetch gives the offset of some
 * commit, and not of one that was over before an acknowledged one began, if that was over before
 * the fetch. A commit of unknown outcome may take effect at any later time, and one that was
 * refused never.
 */
final class CommitRules {
  private static final long NEVER = Long.MAX_VALUE;

  /** One commit of one key. */
  private static final class Write {
    final int process;
    final Event.Position position;
    final long beganMicros;
    long endedMicros = NEVER;

    Write(int process, Event.Position position, long beganMicros) {
      this.process = process;
      this.position = position;
      this.beganMicros = beganMicros;
    }
  }

  private record Asker(int process, int key) {}

  private final ObservedLogs logs;
  private final Findings findings;
  private final Map<Event.Position, List<Write>> writes = new HashMap<>();
  private final Map<Integer, List<Write>> inFlight = new HashMap<>();

  /** For each key, the acknowledged commit that began last. */
  private final Map<Integer, Write> newest = new HashMap<>();

  private final Map<Asker, Optional<Write>> newestWhenAsked = new HashMap<>();
  private long acknowledged;
  private long fetched;

  CommitRules(ObservedLogs logs, Findings findings) {
    this.logs = logs;
    this.findings = findings;
  }

  void on(long timeMicros, Event event) {
    if (event instanceof Event.Commit commit) {
      begin(timeMicros, commit);
    } else if (event instanceof Event.CommitOk ok) {
      acknowledged++;
      for (Write write : end(ok.process())) {
        write.endedMicros = timeMicros;
        newest.merge(write.position.key(), write, (a, b) -> a.beganMicros > b.beganMicros ? a : b);
      }
    } else if (event instanceof Event.CommitFail fail) {
      end(fail.process())
          .forEach(write -> requireNonNull(writes.get(write.position)).remove(write));
    } else if (event instanceof Event.CommitInfo info) {
      end(info.process());
    } else if (event instanceof Event.FetchOffsets fetch) {
      for (int key : fetch.keys()) {
        newestWhenAsked.put(
            new Asker(fetch.process(), logs.declared(key)), Optional.ofNullable(newest.get(key)));
      }
    } else if (event instanceof Event.FetchedOffset answer) {
      judge(timeMicros, answer);
    }
  }

  long acknowledged() {
    return acknowledged;
  }

  long fetched() {
    return fetched;
  }

  private void begin(long timeMicros, Event.Commit commit) {
    List<Write> begun =
        commit.positions().stream()
            .map(position -> new Write(commit.process(), position, timeMicros))
            .toList();
    if (inFlight.put(commit.process(), begun) != null) {
      throw new InconsistentEventException(
          "process " + commit.process() + " is committing already");
    }
    for (Write write : begun) {
      writes.computeIfAbsent(write.position, unused -> new ArrayList<>()).add(write);
    }
  }

  private List<Write> end(int process) {
    List<Write> ended = inFlight.remove(process);
    if (ended == null) {
      throw new InconsistentEventException("process " + process + " has no commit in flight");
    }
    return ended;
  }

  private void judge(long timeMicros, Event.FetchedOffset answer) {
    Asker asker = new Asker(answer.process(), answer.key());
    if (!newestWhenAsked.containsKey(asker)) {
      throw new InconsistentEventException(
          "process " + answer.process() + " has not asked for the offset of key " + answer.key());
    }
    fetched++;
    List<Write> sources =
        writes.getOrDefault(new Event.Position(answer.key(), answer.offset()), List.of());
    Write due = requireNonNull(newestWhenAsked.remove(asker)).orElse(null);
    if (sources.isEmpty() && answer.offset() != 0) {
      report(Rule.PHANTOM_COMMIT, timeMicros, answer, "no process had committed that");
    } else if (due != null && sources.stream().allMatch(old -> old.endedMicros < due.beganMicros)) {
      report(
          Rule.LOST_COMMIT,
          timeMicros,
          answer,
          "process %s had since committed offset %s".formatted(due.process, due.position.offset()));
    }
  }

  private void report(Rule rule, long timeMicros, Event.FetchedOffset answer, String objection) {
    findings.add(
        rule,
        timeMicros,
        answer.key(),
        () ->
            "Process %s found the group at offset %s of key %s, but %s."
                .formatted(answer.process(), answer.offset(), answer.key(), objection));
  }
}
