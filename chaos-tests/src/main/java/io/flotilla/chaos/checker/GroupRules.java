package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** Holds a group to one owner of a key in each generation, and to getting every record. */
final class GroupRules implements WorkloadRules {
  private record Tenure(int generation, int key) {}

  /** How far the group was last seen to have come in a key. */
  private record Reach(long timeMicros, long offset) {}

  private final ObservedLogs logs;
  private final Findings findings;
  private final CommitRules commits;
  private final Map<Tenure, Set<Integer>> owners = new HashMap<>();
  private final Set<Integer> members = new HashSet<>();
  private final Map<Integer, LongTable> processed = new HashMap<>();
  private final Map<Integer, Reach> reaches = new HashMap<>();
  private long killed;

  GroupRules(ObservedLogs logs, Findings findings) {
    this.logs = logs;
    this.findings = findings;
    commits = new CommitRules(logs, findings);
  }

  @Override
  public void on(long timeMicros, Event event) {
    commits.on(timeMicros, event);
    if (event instanceof Event.Owns owns) {
      members.add(owns.process());
      owns.keys().forEach(key -> claim(timeMicros, owns, logs.declared(key)));
    } else if (event instanceof Event.PollOk poll && members.contains(poll.process())) {
      for (Event.Run run : poll.runs()) {
        LongTable offsets = processedOf(run.key());
        LongStream.range(run.offset(), run.end()).forEach(offset -> offsets.set(offset, 0, 1));
      }
    } else if (event instanceof Event.FetchedOffset answer) {
      reaches.put(answer.key(), new Reach(timeMicros, answer.offset()));
    } else if (event instanceof Event.MemberEnded ended && ended.killed()) {
      killed++;
    }
  }

  @Override
  public List<Totals.Count> finish(List<Fault> faults) {
    logs.all().forEach(this::judgeProcessing);
    List<Integer> behind = logs.keysWhere(log -> reachOf(log).offset() < log.finalEnd());
    if (!behind.isEmpty()) {
      findings.doubt(
          "Nothing shows that the group reached the end of " + Phrases.list("key", behind) + ".");
    }
    long generations = owners.keySet().stream().map(Tenure::generation).distinct().count();
    return List.of(
        findings.require(
            new Totals.Count("Commits acknowledged", commits.acknowledged()),
            "No commit was acknowledged."),
        new Totals.Count("Offsets fetched", commits.fetched()),
        new Totals.Count("Generations", generations),
        findings.require(new Totals.Count("Members killed", killed), "No member was killed."));
  }

  private void claim(long timeMicros, Event.Owns owns, int key) {
    Set<Integer> all =
        owners.computeIfAbsent(new Tenure(owns.generation(), key), unused -> new TreeSet<>());
    if (all.add(owns.process()) && all.size() > 1) {
      findings.add(
          Rule.TWO_OWNERS,
          timeMicros,
          key,
          () ->
              "In generation %s, key %s belonged to %s."
                  .formatted(owns.generation(), key, Phrases.list("member", all)));
    }
  }

  private void judgeProcessing(ObservedLog log) {
    Reach reach = reachOf(log);
    LongTable offsets = processedOf(log.key());
    log.forEachOffset(
        offset -> {
          if (offset < reach.offset() && !offsets.contains(offset)) {
            findings.add(
                Rule.UNPROCESSED_RECORD,
                reach.timeMicros(),
                log.key(),
                () ->
                    "The group is at offset %s of key %s, but no member got value %s at offset %s."
                        .formatted(reach.offset(), log.key(), log.valueAt(offset), offset));
          }
        });
  }

  private Reach reachOf(ObservedLog log) {
    return reaches.getOrDefault(log.key(), new Reach(0, 0));
  }

  private LongTable processedOf(int key) {
    return processed.computeIfAbsent(key, unused -> new LongTable(1));
  }
}
