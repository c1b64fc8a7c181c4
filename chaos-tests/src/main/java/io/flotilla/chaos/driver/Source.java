package io.flotilla.chaos.driver;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A consumer in no group, which reports a position that has gone and does not move by itself. */
public interface Source extends AutoCloseable {
  void assign(Collection<Integer> keys);

  void seek(int key, long offset);

  /** Throws a {@link PollException} for what no retry cures. */
  List<Fetched> poll(Duration timeout);

  long position(int key);

  /** The start offset of each key, or a {@link NoAnswerException}. */
  Map<Integer, Long> starts(Collection<Integer> keys);

  /** The end offset of each key, or a {@link NoAnswerException}. */
  Map<Integer, Long> ends(Collection<Integer> keys);

  @Override
  void close();
}
