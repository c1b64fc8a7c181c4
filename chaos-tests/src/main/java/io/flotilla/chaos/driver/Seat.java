package io.flotilla.chaos.driver;

import io.flotilla.chaos.history.Event;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A consumer's place in the run's group. It commits only when it is told to. */
public interface Seat {
  /** Hears, from within a poll or a leave, which keys come and go. */
  interface Listener {
    void assigned(List<Integer> keys);

    /** There is still time to commit. */
    void revoked(List<Integer> keys);

    void lost(List<Integer> keys);
  }

  List<Fetched> poll(Duration timeout);

  /** The generation or member epoch, which is not positive outside the group. */
  int generation();

  /** Commits an offset for each of some keys, and returns the commit's ok, fail or info. */
  Event commit(Map<Integer, Long> offsets);

  void leave();

  /** To the group this is a crash: connections close, with no farewell. */
  void vanish();
}
