package io.flotilla.log.journal;

import io.flotilla.log.LogId;
import io.flotilla.log.entry.EntryId;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Lets a replay go on past a record with a bad payload. Its header says whose it is, so only that
 * log loses anything: it takes no more entries, but still its votes.
 */
final class GapFilter implements Replay {
  /** Stands for the vote in a term, where that cannot be read. It is nobody's name. */
  private static final String UNKNOWN_VOTE = "?";

  /** A log's first bad record, and the most up to date of the entries from there on. */
  record Gap(RecordHeader first, EntryId last) {
    boolean isCreation() {
      return first.type() == RecordHeader.Type.SNAPSHOT;
    }
  }

  private final Replay replay;
  private final Map<LogId, Gap> gaps = new LinkedHashMap<>();

  GapFilter(Replay replay) {
    this.replay = replay;
  }

  Map<LogId, Gap> gaps() {
    return gaps;
  }

  @Override
  public void accept(Change change) throws IOException {
    Gap gap = gaps.get(change.log());
    if (gap == null
        || (!gap.isCreation()
            && (change instanceof Change.Vote || change instanceof Change.Delete))) {
      replay.accept(change);
    } else if (change instanceof Change.Append append) {
      gaps.put(change.log(), new Gap(gap.first, gap.last.max(append.entry().id())));
    } else if (change instanceof Change.Install install) {
      gaps.put(change.log(), new Gap(gap.first, gap.last.max(install.last())));
    }
    if (change instanceof Change.Delete) {
      gaps.remove(change.log());
    }
  }

  /** Takes a record of which only the header can be read. A lost diagnosis is made again. */
  void acceptHeader(RecordHeader header) throws IOException {
    LogId log = new LogId(header.logId());
    if (header.type() == RecordHeader.Type.VOTE) {
      accept(new Change.Vote(log, header.term(), UNKNOWN_VOTE));
    } else if (header.type() != RecordHeader.Type.DIAGNOSIS) {
      gaps.merge(
          log,
          new Gap(header, new EntryId(header.term(), header.index())),
          (earlier, next) -> new Gap(earlier.first, earlier.last.max(next.last)));
    }
  }
}
