package io.flotilla.log.store;

import io.flotilla.log.LogId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Words the damage that a recovery finds in a few lines, however many logs a bad disk has hit. */
final class DamageReport {
  private static final int MAX_NAMED = 8;

  private final List<String> named = new ArrayList<>();
  private final Set<LogId> otherLogs = new HashSet<>();
  private int otherPlaces;

  void add(LogId log, String damage) {
    if (named.size() < MAX_NAMED) {
      named.add(log + " is damaged: " + damage);
    } else {
      otherLogs.add(log);
      otherPlaces++;
    }
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>(named);
    if (otherPlaces > 0) {
      lines.add(
          "There is damage in %d more places, in %d of the logs"
              .formatted(otherPlaces, otherLogs.size()));
    }
    return lines;
  }
}
