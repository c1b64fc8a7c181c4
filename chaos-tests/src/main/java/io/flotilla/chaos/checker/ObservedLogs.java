package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.InconsistentEventException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The logs of all the keys that the header declares. */
final class ObservedLogs {
  private final List<ObservedLog> logs;

  ObservedLogs(int partitions) {
    logs = IntStream.range(0, partitions).mapToObj(ObservedLog::new).toList();
  }

  ObservedLog of(int key) {
    return logs.get(declared(key));
  }

  /** Returns a key, or refuses it if the header has no such partition. */
  int declared(int key) {
    if (key < 0 || key >= logs.size()) {
      throw new InconsistentEventException(
          "there is no key " + key + " in a run of " + Phrases.count(logs.size(), "partition"));
    }
    return key;
  }

  List<ObservedLog> all() {
    return logs;
  }

  List<Integer> keysWhere(Predicate<ObservedLog> test) {
    return logs.stream().filter(test).map(ObservedLog::key).toList();
  }
}
