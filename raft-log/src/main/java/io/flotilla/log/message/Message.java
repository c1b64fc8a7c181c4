package io.flotilla.log.message;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.EntryId;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One frame between two nodes. */
public sealed interface Message {
  /** The two connections between a pair of nodes. */
  enum Lane {
    /** Entries, and whatever must stay in order with them. */
    DATA,
    /** Heartbeats and votes, which must not queue behind entries. */
    CONTROL
  }

  /**
   * The first frame in each direction.
   *
   * @param sessionId chosen by the dialling node, and the same on both lanes
   * @param cluster null until the sender's cluster has formed
   * @param replaced the directories that the sender has seen others take the place of
   */
  record Hello(
      Lane lane,
      long sessionId,
      Member from,
      List<Integer> founderIds,
      @Nullable ClusterIdentity cluster,
      List<Member> replaced)
      implements Message {}

  /** A heartbeat between nodes, with the sender's clock. */
  record Ping(long sentNanos) implements Message {}

  record Pong(long sentNanos) implements Message {}

  /**
   * Raft's AppendEntries. Every one is answered, once.
   *
   * @param id rises with each one that a node sends
   * @param precedesOrder whether an order waits for these entries, and may free room on the disk
   */
  record Append(
      LogId log,
      long id,
      long term,
      long previousTerm,
      long previousIndex,
      long commitIndex,
      boolean precedesOrder,
      List<Entry> entries)
      implements Message {
    public long lastIndex() {
      return previousIndex + entries.size();
    }

    public int payloadBytes() {
      int bytes = 0;
      for (Entry entry : entries) {
        bytes += entry.size();
      }
      return bytes;
    }
  }

  /** What a follower made of an append. */
  enum Outcome {
    MATCHED,
    MISMATCHED,
    /** The follower knows a later term. */
    DEPOSED,
    /** The follower's journal or memory has no room for records just now. */
    BUSY,
    /** The follower takes no new records until its disk has room. */
    DISK_FULL,
    /** The node has no such replica, or one that cannot follow until it has been repaired. */
    ABSENT
  }

  /**
   * The answer to an append.
   *
   * @param syncedIndex how far the follower is known to have synced this leader's log
   */
  record Appended(
      LogId log,
      long id,
      int payloadBytes,
      Outcome outcome,
      long term,
      long syncedIndex,
      long commitIndex)
      implements Message {}

  /** A follower has moved on to a later term. A quiet leader would not find out otherwise. */
  record LaterTerm(LogId log, long term) implements Message {}

  /**
   * The sender's leadership of a log has begun, changed or ended; UNKNOWN when it deleted the log.
   */
  record Announce(LogId log, Leadership leadership) implements Message {}

  /** A leader asks a follower that has all its entries to start an election (Raft thesis, 3.10). */
  record TakeOver(LogId log, long lastTerm, long lastIndex) implements Message {}

  /** A candidate's claim. */
  record Ballot(long term, long lastTerm, long lastIndex, boolean preVote) {}

  /** The answer to the request with the same id. */
  sealed interface Reply extends Message {
    long id();
  }

  record VoteRequest(long id, LogId log, Ballot ballot) implements Message {}

  record VoteReply(long id, boolean granted, long term) implements Reply {}

  /**
   * A follower is not what its leader takes it for: it is damaged or gone, or has taken a base. A
   * quiet leader would not find out otherwise.
   */
  record Withdraw(LogId log) implements Message {}

  /** A replica that has lost some of its state asks how far another has got. */
  record Survey(long id, LogId log) implements Message {}

  /**
   * The answer to a survey.
   *
   * @param term negative if the node has no such replica, or not yet
   * @param forgetful whether the log may once have gone further
   */
  record Standing(long id, long term, EntryId lastEntry, boolean forgetful) implements Reply {}

  /** A replica asks for copies of entries, or of the rows of a compacted segment. */
  record CopyRequest(long id, LogId log, long fromIndex) implements Message {}

  /**
   * As many as the sender could read, which may be none. They need no release.
   *
   * @param prefixIndex the last entry that the sender has only as part of its base, or -1
   */
  record Copies(long id, long fromIndex, long prefixIndex, List<Entry> entries) implements Reply {}

  /** A leader has the entries up to an index only as its base, which the follower may need. */
  record Offer(LogId log, long prefixIndex) implements Message {}

  /** A replica asks for another's base. */
  record BaseRequest(long id, LogId log) implements Message {}

  /** The state is empty if the node has no such replica. */
  record BaseReply(long id, ByteBuf state) implements Reply {}

  /** A request from the owner of one host to the owner of another. */
  record Call(long id, ByteBuf body) implements Message {}

  /** If the call failed, the body says why, in UTF-8. */
  record Answer(long id, boolean succeeded, ByteBuf body) implements Reply {}
}
