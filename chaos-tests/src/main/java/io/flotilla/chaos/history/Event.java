package io.flotilla.chaos.history;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;

/**
 * One thing that happened in a run. The {@link Recorder} adds the time.
 *
 * <p>As in Jepsen, a <i>process</i> is one client, a <i>key</i> is a partition, and an operation is
 * invoked and then ends as ok (it happened), fail (it certainly did not) or info (unknown).
 */
public sealed interface Event {
  /**
   * A process is about to send a value that no other send of the run uses. Many of its sends may be
   * in flight, and those to one key must reach the log in this order. Values that count up, for the
   * run or for each process, take the least memory to check.
   */
  record Send(int process, int key, long value) implements Event {}

  /** The send of this value was acknowledged at an offset, or at acks=0 with {@link #NO_OFFSET}. */
  record SendOk(long value, long offset) implements Event {
    public static final long NO_OFFSET = -1;
  }

  /** The send of this value was refused, so that no attempt of it can ever be read. */
  record SendFail(long value, String error) implements Event {}

  /**
   * The send of this value has an unknown outcome, as after any timeout. So has one with no end.
   */
  record SendInfo(long value, String error) implements Event {}

  /** A process now polls these keys. It may start anywhere in each, unless a seek follows. */
  record Assign(int process, List<Integer> keys) implements Event {}

  /** A process moved: its next poll of this key must start at this offset. */
  record Seek(int process, int key, long offset) implements Event {}

  /** A process is about to poll. It has one poll in flight at a time. */
  record Poll(int process) implements Event {}

  /** A poll returned these records, in this order. A gap in a key's offsets starts a new run. */
  record PollOk(int process, List<Run> runs) implements Event {}

  /** A poll returned an error and no records, and left the process where it was. */
  record PollFail(int process, String error) implements Event {}

  /**
   * A fault begins. Faults may overlap, but writes must be acknowledged before the first and in
   * each gap with no fault, so the steps of a compound fault belong under one id.
   *
   * @param id unique in the run
   */
  record FaultStart(int id, String fault, List<Integer> nodes) implements Event {
    /** The one name that means something to the checker: a node may then misjudge any age. */
    public static final String CLOCK_JUMP = "clock-jump";
  }

  /** Whether a fault was seen to take effect, and how. It may come before or after the stop. */
  record FaultEffect(int id, boolean seen, String evidence) implements Event {}

  /** A fault was undone. */
  record FaultStop(int id) implements Event {}

  /** A node's process ended when no fault asked it to. */
  record NodeDied(int node, String evidence) implements Event {}

  /** The run saw the cluster break a promise, in a way that no other event can show. */
  record Breach(String evidence) implements Event {}

  /** The last fault is undone and every node is started. The bound on recovery counts from here. */
  record Healed() implements Event {}

  /** After the healing, this key has just served a request. The first for each key counts. */
  record Serving(int key) implements Event {}

  /** After the healing, this key did not serve before the run gave up on it. */
  record NeverServed(int key, String error) implements Event {}

  /** The final read of a key is to cover these offsets. Without this event, it starts at 0. */
  record FinalBounds(int key, long start, long end) implements Event {}

  /**
   * A part of the final read, which covers every key once all sends have ended. It is not recorded
   * as polls too. A read that starts again may repeat records.
   */
  record FinalRecords(Run run) implements Event {}

  /**
   * The final read of a key has ended.
   *
   * @param complete whether it reached the end offset that the cluster gave
   */
  record FinalRead(int key, boolean complete) implements Event {}

  /** With every fault healed, a consumer's position stayed short of a key's end offset. */
  record Stuck(int key, long position, long end) implements Event {}

  /**
   * What one replica holds, once the replicas have had time to catch up. All replicas of a key must
   * be cut into spans by the same rule, such as every 1,000 offsets; then equal logs give equal
   * lists. A replica that never had a record has no spans.
   */
  record ReplicaLog(int node, int key, List<Span> spans) implements Event {}

  /**
   * A key may lose a record that is this old, or that has this many bytes after it.
   *
   * @param recordBytes the most that one record takes in the key's log
   */
  record Retention(int key, long millis, long bytes, int recordBytes) implements Event {}

  /**
   * A process asked for a key's latest offset and then for its earliest, after its previous event.
   */
  record Bounds(int process, int key, long start, long end) implements Event {}

  /** A process was told that an offset, which it had seen in the log, is out of range. */
  record OutOfRange(int process, int key, long offset) implements Event {}

  /**
   * A process is about to ask that the records before an offset be deleted. It may get no answer.
   */
  record Delete(int process, int key, long offset) implements Event {}

  /** The request of a process to delete the records before an offset was acknowledged. */
  record DeleteOk(int process, int key, long offset) implements Event {}

  /** The topic is compacted, and keeps each tombstone for at least this long. */
  record Compaction(long tombstoneMillis) implements Event {}

  /** The send of this value, which has just begun, sets a record key or deletes it. */
  record Keyed(long value, long recordKey, boolean tombstone) implements Event {}

  /** All that one replica of a compacted key held below an offset, at one recent moment. */
  record ReplicaRecords(int node, int key, long end, List<Run> runs) implements Event {}

  /** A process is a member of the group, and owns these keys in a generation or member epoch. */
  record Owns(int process, int generation, List<Integer> keys) implements Event {}

  /** A member has ended, without a word to the group if it was killed. Its process starts anew. */
  record MemberEnded(int process, boolean killed) implements Event {}

  /** A process is about to commit these offsets. It has one commit in flight at a time. */
  record Commit(int process, List<Position> positions) implements Event {}

  /** The commit of a process was acknowledged. */
  record CommitOk(int process) implements Event {}

  /** The commit of a process was refused, so that no offset of it can ever be fetched. */
  record CommitFail(int process, String error) implements Event {}

  /**
   * The commit of a process has an unknown outcome, since an attempt of it may have got through.
   */
  record CommitInfo(int process, String error) implements Event {}

  /** A process is about to learn the group's offsets of these keys. It may get no answer. */
  record FetchOffsets(int process, List<Integer> keys) implements Event {}

  /** A process learnt the group's offset of a key, which is 0 if none was committed. */
  record FetchedOffset(int process, int key, long offset) implements Event {}

  /** The test itself went wrong or was interrupted, so the run cannot be valid. */
  record Aborted(String reason) implements Event {}

  /** Records of one key at consecutive offsets, the first of them at {@code offset}. */
  record Run(int key, long offset, List<Long> values) {
    /** The offset after the last record. */
    public long end() {
      return offset + values.size();
    }

    /** Adds a record to the last of some runs that this method has made, or begins another. */
    public static void append(List<Run> runs, int key, long offset, long value) {
      Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
      if (last == null || last.key != key || last.end() != offset) {
        last = new Run(key, offset, new LongArrayList());
        runs.add(last);
      }
      last.values.add(value);
    }

    /** A run over an array, which is not copied. */
    public static Run of(int key, long offset, long... values) {
      return new Run(key, offset, LongArrayList.wrap(values));
    }
  }

  /** An offset of a key. */
  record Position(int key, long offset) {}

  /** Any digest of the {@code count} records of a replica that start at {@code offset}. */
  record Span(long offset, int count, long digest) {}
}
