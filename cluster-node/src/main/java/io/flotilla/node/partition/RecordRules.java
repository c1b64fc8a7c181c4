package io.flotilla.node.partition;

import static io.flotilla.node.partition.PartitionException.Reason.INVALID_RECORDS;
import static io.flotilla.node.partition.PartitionException.Reason.INVALID_TIMESTAMP;

import io.flotilla.node.partition.PartitionException.BadRecord;
import io.flotilla.node.settings.TopicSettings;
import java.util.ArrayList;
import java.util.List;

/** What a topic demands of each record of one batch, and the records that fall short (KIP-467). */
final class RecordRules {
  /** A batch may have a million records, and the reply has to stay small. */
  private static final int MAX_NAMED_RECORDS = 100;

  private final boolean needsKey;
  private final long earliestMillis;
  private final long latestMillis;
  private final List<BadRecord> bad = new ArrayList<>(0);
  private PartitionException.Reason reason = INVALID_RECORDS;

  RecordRules(TopicSettings topic, long nowMillis) {
    needsKey = topic.compacts();
    boolean bounded = !topic.stampsAppendTime();
    long ahead = Math.min(topic.timestampAfterMaxMillis(), Long.MAX_VALUE - nowMillis);
    earliestMillis = bounded ? nowMillis - topic.timestampBeforeMaxMillis() : Long.MIN_VALUE;
    latestMillis = bounded ? nowMillis + ahead : Long.MAX_VALUE;
  }

  /** Looks at the record that the scanner has just read. */
  void check(RecordScanner record) {
    long timestamp = record.timestamp();
    if (needsKey && !record.hasKey()) {
      note(record, "has no key, which a compacted topic needs");
    } else if ((timestamp < earliestMillis || timestamp > latestMillis)
        && timestamp != Batch.NO_TIMESTAMP) {
      reason = INVALID_TIMESTAMP;
      note(
          record,
          timestamp < earliestMillis
              ? "has a timestamp older than message.timestamp.before.max.ms allows"
              : "has a timestamp further ahead than message.timestamp.after.max.ms allows");
    }
  }

  /** Refuses the whole batch if any record fell short. */
  void enforce() {
    if (!bad.isEmpty()) {
      throw new PartitionException(reason, bad.get(0).message(), bad);
    }
  }

  private void note(RecordScanner record, String fault) {
    if (bad.size() < MAX_NAMED_RECORDS) {
      int index = record.offsetDelta();
      bad.add(new BadRecord(index, "Record " + index + " " + fault + "."));
    }
  }
}
