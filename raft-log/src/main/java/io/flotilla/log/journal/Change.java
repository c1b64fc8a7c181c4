package io.flotilla.log.journal;

import io.flotilla.log.LogId;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.EntryId;
import io.netty.buffer.ByteBuf;

/** One change to one log's stored state. Journals and checkpoints are both sequences of these. */
public sealed interface Change {
  LogId log();

  /** The log exists, with this committed state. A new log's is empty but for its members. */
  record Snapshot(LogId log, ByteBuf state) implements Change {}

  /** The replica's term, and whom it voted for in it; an empty name for nobody. */
  record Vote(LogId log, long term, String votedFor) implements Change {}

  /**
   * An entry, which replaces any at or after its index: a truncation always comes with one.
   *
   * @param commitIndex the log's at the time, so that recovery need not keep all entries in memory
   */
  record Append(LogId log, Entry entry, long commitIndex) implements Change {}

  /** The log is committed up to an index. */
  record Commit(LogId log, long index) implements Change {}

  /** The log takes another replica's state in place of all up to an entry, which is committed. */
  record Install(LogId log, EntryId last, ByteBuf state) implements Change {}

  /** Damage was found, or repaired. */
  record Diagnosis(LogId log, Health health) implements Change {}

  /** The log is gone. */
  record Delete(LogId log) implements Change {}
}
