package io.flotilla.client;

import java.time.Instant;

/** A place in a partition. */
public sealed interface Place {
  /** The oldest record that is still there. */
  static Place beginning() {
    return Edge.BEGINNING;
  }

  /** Just after the newest record. */
  static Place end() {
    return Edge.END;
  }

  static Place offset(long offset) {
    return new Offset(offset);
  }

  /** The first record with this timestamp or a later one; the end if there is none. */
  static Place time(Instant time) {
    return new Time(time);
  }

  /** One of the two ends. */
  enum Edge implements Place {
    BEGINNING,
    END
  }

  /** See {@link Place#offset}. */
  record Offset(long offset) implements Place {
    public Offset {
      Arguments.atLeast(0, offset, "An offset");
    }
  }

  /** See {@link Place#time}. */
  record Time(Instant time) implements Place {
    public Time {
      Arguments.atLeast(0, time.toEpochMilli(), "A time");
    }
  }
}
