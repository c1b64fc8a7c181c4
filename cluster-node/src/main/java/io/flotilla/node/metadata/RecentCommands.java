package io.flotilla.node.metadata;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.UUID;
import org.pcollections.Empty;
import org.pcollections.PMap;
import org.pcollections.PQueue;

/**
 * The outcomes of the latest commands. A node that gets no answer sends its command again, and
 * without these a create that did take effect would then be told that its topic already exists.
 */
record RecentCommands(PMap<UUID, TopicSummary> outcomes, PQueue<UUID> oldestFirst) {
  /** Far more than complete during the seconds in which a command is sent again. */
  static final int CAPACITY = 20_000;

  static final RecentCommands NONE = new RecentCommands(Empty.map(), Empty.queue());

  static RecentCommands of(List<Event.CommandCompleted> oldestFirst) {
    RecentCommands recent = NONE;
    for (Event.CommandCompleted completed : oldestFirst) {
      recent = recent.plus(completed);
    }
    return recent;
  }

  List<Event.CommandCompleted> toList() {
    return oldestFirst.stream()
        .map(id -> new Event.CommandCompleted(id, requireNonNull(outcomes.get(id))))
        .toList();
  }

  RecentCommands plus(Event.CommandCompleted completed) {
    PMap<UUID, TopicSummary> more = outcomes.plus(completed.commandId(), completed.outcome());
    PQueue<UUID> order = oldestFirst.plus(completed.commandId());
    return more.size() > CAPACITY
        ? new RecentCommands(more.minus(order.element()), order.minus())
        : new RecentCommands(more, order);
  }
}
