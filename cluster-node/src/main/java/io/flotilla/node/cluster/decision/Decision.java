package io.flotilla.node.cluster.decision;

import io.flotilla.node.metadata.Event;
import java.util.List;

/** What to store, and what to answer once it is stored. */
public record Decision(List<Event> events, Answer answer) {
  static Decision unchanged(Answer answer) {
    return new Decision(List.of(), answer);
  }
}
