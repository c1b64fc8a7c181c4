package io.flotilla.node.cluster.core;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.event.Level;

/**
 * Decides which changes of leadership this node reports. Only a log's leader speaks for it, so each
 * change is in one node's log. A new partition that starts up as it should is no news.
 */
final class LeadershipNews {
  private static final int FIRST_EPOCH = 1;

  /** The last leadership that had a leader, and whether the log has had no trouble yet. */
  private record Known(Leadership leadership, boolean isNew) {}

  private final int self;
  private final Map<LogId, Known> known = new HashMap<>();

  LeadershipNews(int self) {
    this.self = self;
  }

  List<News> changed(LogId log, Leadership now) {
    if (now.equals(Leadership.UNKNOWN)) {
      known.remove(log);
      return List.of();
    }
    Known before =
        known.getOrDefault(log, new Known(Leadership.UNKNOWN, now.epoch() == FIRST_EPOCH));
    List<News> news = between(log, before, now);
    if (now.hasLeader()) {
      known.put(
          log, new Known(now, before.isNew() && news.isEmpty() && now.epoch() == FIRST_EPOCH));
    }
    return news;
  }

  private List<News> between(LogId log, Known known, Leadership now) {
    Leadership before = known.leadership();
    boolean sameEpoch = before.epoch() == now.epoch();
    if (now.leader() != self) {
      return before.leader() == self && sameEpoch
          ? List.of(
              new News(log, Level.INFO, "is no longer led by this node", "epoch " + now.epoch()))
          : List.of();
    }
    String detail = "epoch %d, in sync %s".formatted(now.epoch(), now.inSync());
    if (!sameEpoch) {
      String what =
          "has elected this node" + (before.hasLeader() ? ", after node " + before.leader() : "");
      return now.epoch() == FIRST_EPOCH
          ? List.of()
          : List.of(new News(log, Level.INFO, what, detail));
    }
    List<News> news = new ArrayList<>();
    onlyIn(before, now)
        .forEach(
            node ->
                news.add(new News(log, Level.WARN, "has node " + node + " out of sync", detail)));
    if (!known.isNew()) {
      onlyIn(now, before)
          .forEach(
              node -> news.add(new News(log, Level.INFO, "has node " + node + " in sync", detail)));
    }
    return news;
  }

  private static Stream<Integer> onlyIn(Leadership one, Leadership other) {
    return one.inSync().stream().filter(node -> !other.inSync().contains(node));
  }
}
