package io.flotilla.log.entry;

import java.util.List;
import java.util.function.Predicate;

/** Binary search by a test, for lists that are sorted by more than one key. */
public final class Bisection {
  private Bisection() {}

  /** How many items pass a test that the list's first items pass and the rest fail. */
  public static <T> int countWhere(List<T> items, Predicate<T> test) {
    int low = 0;
    int high = items.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(items.get(middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The last item that passes such a test, or the first item if none does. */
  public static <T> T lastWhere(List<T> items, Predicate<T> test) {
    return items.get(Math.max(0, countWhere(items, test) - 1));
  }
}
