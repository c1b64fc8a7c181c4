package io.flotilla.node.groups.consumer;

import java.util.OptionalLong;

/**
 * How soon a member is to send its next heartbeat. A partition moves only through heartbeats, and
 * the Java client takes up an assignment no sooner than its next one. So they come fast just after
 * a change, and slow down as it recedes.
 */
final class Pace {
  private static final int FASTEST_MILLIS = 20;
  private static final int MILLIS_PER_MEMBER = 5;
  private static final int UNSETTLED_MILLIS = 250;

  private final int restingMillis;
  private OptionalLong changedUptimeMillis = OptionalLong.empty();

  Pace(int restingMillis) {
    this.restingMillis = restingMillis;
  }

  void noteChange(long uptimeMillis) {
    changedUptimeMillis = OptionalLong.of(uptimeMillis);
  }

  /** However large the group, its hurry costs at most 200 heartbeats a second. */
  int intervalMillis(boolean memberIsSettled, int members, long uptimeMillis) {
    long millis =
        changedUptimeMillis.isEmpty()
            ? restingMillis
            : (uptimeMillis - changedUptimeMillis.getAsLong()) / 2;
    if (!memberIsSettled) {
      millis = Math.min(millis, UNSETTLED_MILLIS);
    }
    long shortest = Math.max(FASTEST_MILLIS, (long) MILLIS_PER_MEMBER * members);
    return (int) Math.min(restingMillis, Math.max(millis, shortest));
  }
}
