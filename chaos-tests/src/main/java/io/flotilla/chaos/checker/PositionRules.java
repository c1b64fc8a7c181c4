package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.InconsistentEventException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Holds each consumer to its place: a poll goes on where the last one ended, or where a seek put
 * it. Offsets have no gaps but those of compaction, so any other jump ahead passes over records.
 */
final class PositionRules {
  private final Findings findings;
  private final WorkloadRules workload;
  private final Map<Integer, Map<Integer, Long>> nextOffsets = new HashMap<>();
  private final Set<Integer> polling = new HashSet<>();

  PositionRules(Findings findings, WorkloadRules workload) {
    this.workload = workload;
    this.findings = findings;
  }

  void on(long timeMicros, Event event) {
    if (event instanceof Event.Assign assign) {
      nextOffsets.remove(assign.process());
    } else if (event instanceof Event.Seek seek) {
      nextOffsetsOf(seek.process()).put(seek.key(), seek.offset());
    } else if (event instanceof Event.Poll poll && !polling.add(poll.process())) {
      throw new InconsistentEventException("process " + poll.process() + " is polling already");
    } else if (event instanceof Event.PollFail fail) {
      endPoll(fail.process());
    } else if (event instanceof Event.Stuck stuck) {
      findings.add(
          Rule.STUCK_CONSUMER,
          timeMicros,
          stuck.key(),
          () ->
              "A consumer stayed at offset %s of key %s, which ends at offset %s."
                  .formatted(stuck.position(), stuck.key(), stuck.end()));
    } else if (event instanceof Event.PollOk ok) {
      endPoll(ok.process());
      for (Event.Run run : ok.runs()) {
        if (!run.values().isEmpty()) {
          advance(timeMicros, ok.process(), run);
        }
      }
    }
  }

  private void endPoll(int process) {
    if (!polling.remove(process)) {
      throw new InconsistentEventException("process " + process + " has no poll in flight");
    }
  }

  private void advance(long timeMicros, int process, Event.Run run) {
    Long expected = nextOffsetsOf(process).put(run.key(), run.end());
    if (expected == null || expected == run.offset()) {
      return;
    }
    Gap gap = new Gap(timeMicros, "Process " + process, run.key(), expected, run.offset());
    if (run.offset() < expected || !workload.takesGap(gap)) {
      findings.add(
          run.offset() > expected ? Rule.SKIPPED_POLL : Rule.BACKWARD_POLL,
          timeMicros,
          run.key(),
          () ->
              "Process %s was due at offset %s of key %s, but its poll went on at offset %s."
                  .formatted(process, expected, run.key(), run.offset()));
    }
  }

  private Map<Integer, Long> nextOffsetsOf(int process) {
    return nextOffsets.computeIfAbsent(process, unused -> new HashMap<>());
  }
}
