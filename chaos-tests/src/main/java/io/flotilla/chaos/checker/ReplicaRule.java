package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Holds the replicas of each key to one log, and names the first span in which they differ. */
final class ReplicaRule {
  private final ObservedLogs logs;
  private final Findings findings;
  private final Map<Integer, Map<Integer, Event.ReplicaLog>> byKeyAndNode = new TreeMap<>();
  private long inspectedMicros;

  ReplicaRule(ObservedLogs logs, Findings findings) {
    this.logs = logs;
    this.findings = findings;
  }

  void on(long timeMicros, Event event) {
    if (event instanceof Event.ReplicaLog replica) {
      byKeyAndNode
          .computeIfAbsent(logs.declared(replica.key()), unused -> new TreeMap<>())
          .put(replica.node(), replica);
      inspectedMicros = timeMicros;
    }
  }

  /** Compares the replicas, and returns how many had another to be compared with. */
  int finish() {
    byKeyAndNode.forEach((key, replicas) -> compare(key, replicas.values()));
    return byKeyAndNode.values().stream().mapToInt(Map::size).filter(size -> size > 1).sum();
  }

  private void compare(int key, Collection<Event.ReplicaLog> replicas) {
    int longest = replicas.stream().mapToInt(replica -> replica.spans().size()).max().orElse(0);
    for (int index = 0; index < longest; index++) {
      Map<String, List<Integer>> nodesByContent = new LinkedHashMap<>();
      for (Event.ReplicaLog replica : replicas) {
        nodesByContent
            .computeIfAbsent(describe(replica.spans(), index), unused -> new ArrayList<>())
            .add(replica.node());
      }
      if (nodesByContent.size() > 1) {
        String sides =
            nodesByContent.entrySet().stream()
                .map(side -> side.getKey() + " on " + Phrases.list("node", side.getValue()))
                .collect(Collectors.joining(", but "));
        findings.add(
            Rule.DIVERGED_REPLICAS,
            inspectedMicros,
            key,
            () -> "Key " + key + " has " + sides + ".");
        return;
      }
    }
  }

  private static String describe(List<Event.Span> spans, int index) {
    if (index >= spans.size()) {
      return "no such records";
    }
    Event.Span span = spans.get(index);
    return Phrases.offsets(span.offset(), span.offset() + span.count())
        + " with digest "
        + span.digest();
  }
}
