package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Acks;

/** The kinds of anomaly, each with the weakest ack level that promises its absence. */
public enum Rule {
  LOST_WRITE(Acks.ALL, "lost write", "An acknowledged write is missing from the log."),
  UNSEEN_WRITE(Acks.ALL, "unseen write", "The log ends before an acknowledged write."),
  REUSED_OFFSET(Acks.ALL, "reused offset", "An acknowledged write's offset went to another value."),
  VANISHED_RECORD(Acks.NONE, "vanished record", "A record that was polled is gone at the end."),
  CONFLICTING_READS(Acks.NONE, "conflicting reads", "Two values were read at one offset."),
  DUPLICATE(Acks.NONE, "duplicate", "One value was read at two offsets."),
  MISPLACED_WRITE(Acks.NONE, "misplaced write", "A write is not at its acknowledged offset."),
  FAILED_WRITE_READ(Acks.NONE, "read of a failed write", "A write that was refused was read."),
  PHANTOM_READ(Acks.NONE, "phantom read", "A value was read that nobody had sent to that key."),
  SKIPPED_POLL(Acks.NONE, "skipped poll", "A consumer passed over records."),
  BACKWARD_POLL(Acks.NONE, "backward poll", "A consumer went back without a seek."),
  REORDERED_SENDS(Acks.LEADER, "reordered sends", "The log has a producer's writes out of order."),
  STUCK_CONSUMER(Acks.NONE, "stuck consumer", "A consumer never reached the end offset."),
  FALLEN_START(Acks.NONE, "fallen start", "The start offset is below what was said before."),
  FALLEN_END(Acks.ALL, "fallen end", "The end offset is below an earlier one, or a write."),
  EARLY_DELETION(Acks.NONE, "early deletion", "A record went before any policy or request let it."),
  DELETED_READ(Acks.NONE, "read below the start", "A record below the start offset was served."),
  LOST_LATEST(Acks.ALL, "lost latest value", "Compaction removed the latest value of a key."),
  LOST_TOMBSTONE(Acks.ALL, "lost tombstone", "A tombstone went before its time was up."),
  RETURNED_KEY(Acks.ALL, "returned key", "A deleted key has a value, and its tombstone is gone."),
  LOST_COMMIT(Acks.NONE, "lost commit", "A group's offset went back behind an acknowledged one."),
  PHANTOM_COMMIT(Acks.NONE, "phantom commit", "A group has an offset that nobody committed."),
  UNPROCESSED_RECORD(
      Acks.NONE, "unprocessed record", "A group is past a record that no member got."),
  TWO_OWNERS(Acks.NONE, "two owners", "Two members owned one key in one generation."),
  DIVERGED_REPLICAS(Acks.NONE, "diverged replicas", "The replicas of a key hold different logs."),
  SLOW_RECOVERY(Acks.NONE, "slow recovery", "A key did not serve soon after the healing."),
  NODE_DEATH(Acks.NONE, "node death", "A node died when no fault asked it to."),
  BREACH(Acks.NONE, "breach", "Damage was served or not repaired, or the metadata went wrong.");

  private final Acks promisedFrom;
  private final String title;
  private final String meaning;

  Rule(Acks promisedFrom, String title, String meaning) {
    this.promisedFrom = promisedFrom;
    this.title = title;
    this.meaning = meaning;
  }

  /** Whether this anomaly makes a run at that level invalid. If not, it is only counted. */
  public boolean failsAt(Acks acks) {
    return acks.compareTo(promisedFrom) >= 0;
  }

  /** A short name in lower case. */
  public String title() {
    return title;
  }

  /** One sentence that says what went wrong. */
  public String meaning() {
    return meaning;
  }
}
