package io.flotilla.node.cluster.core;

import io.flotilla.log.LogId;
import io.flotilla.log.Restoration;
import org.slf4j.event.Level;

/**
 * Something that happened to one log, in words.
 *
 * @param what follows the log's name in a sentence, and is the same for every log that it happens
 *     to
 * @param detail what is particular to this log, or empty
 */
record News(LogId log, Level level, String what, String detail) {
  static News of(LogId log, Restoration how) {
    String what =
        switch (how) {
          case REFILLED -> "is repaired: the other replicas have refilled it";
          case SEGMENT_MENDED -> "is repaired, in one segment";
          case BASE_REPLACED -> "is repaired with another replica's base";
          case BASE_TAKEN -> "has taken another replica's base";
        };
    return new News(log, Level.INFO, what, "");
  }

  /** The cause is a sentence. */
  static News offline(LogId log, String cause) {
    return new News(log, Level.WARN, "is offline on this node", cause.replaceFirst("\\.$", ""));
  }
}
