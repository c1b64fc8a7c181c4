package io.flotilla.node.console.report;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.log.Leadership;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.console.call.Calls;
import io.flotilla.node.http.HttpRefusal;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.OffsetLookup;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** Pages of a partition's committed records, from its leader. */
public final class RecordPages {
  public static final int MAX_RECORDS = 200;

  /** Each holds a page in memory. At the bound, the leader tells the caller to try again. */
  private static final int MAX_READS = 8;

  private final Cluster cluster;
  private final Sources sources;
  private final OffsetLookup lookup;
  private final Calls.Call<Wanted, Page> leaders;
  private final Semaphore reads = new Semaphore(MAX_READS);

  /** What fixes a page in its partition. */
  public enum Anchor {
    /** It starts at an offset. */
    OFFSET,
    /** It starts with the first record of a timestamp or later. */
    TIME,
    /** It ends just before an offset. */
    BEFORE;

    public String parameter() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A page that is asked for.
   *
   * @param at the anchor's offset or timestamp; one outside the partition stands for its edge
   */
  public record Wanted(String topic, int partition, Anchor anchor, long at, int limit) {}

  /**
   * Every record from {@code fromOffset} up to {@code nextOffset}, and the partition's own bounds.
   */
  public record Page(
      long startOffset,
      long endOffset,
      long fromOffset,
      long nextOffset,
      List<RecordRow> records) {}

  public RecordPages(Sources sources, Calls calls) {
    this.sources = sources;
    cluster = sources.cluster();
    lookup = new OffsetLookup(sources.reader());
    leaders = calls.define(Calls.Kind.RECORDS, Wanted.class, Page.class, this::here);
  }

  public CompletableFuture<Page> page(Wanted wanted) {
    Partition partition = TopicReports.named(cluster, wanted.topic()).partition(wanted.partition());
    if (partition == null) {
      throw new HttpRefusal(
          404, "Topic '" + wanted.topic() + "' has no partition " + wanted.partition() + ".");
    }
    Leadership leadership = cluster.leadership(partition);
    if (!leadership.hasLeader()) {
      throw new HttpRefusal(503, "The partition has no leader just now.");
    }
    return leaders.ask(leadership.leader(), wanted);
  }

  private CompletableFuture<Page> here(Wanted wanted) {
    LedPartition partition =
        LedPartition.find(
            cluster,
            cluster.image().topic(wanted.topic()),
            wanted.partition(),
            LedPartition.ANY_EPOCH);
    if (!reads.tryAcquire()) {
      throw new HttpRefusal(
          503, "The partition's leader is busy with other readers of the console.");
    }
    return completedFuture(partition)
        .thenComposeAsync(it -> read(it, wanted), sources.reader())
        .whenComplete((page, failure) -> reads.release());
  }

  private CompletableFuture<Page> read(LedPartition partition, Wanted wanted) {
    ReplicatedLog log = partition.log();
    int limit = wanted.limit();
    return switch (wanted.anchor()) {
      case OFFSET -> scan(log, wanted.at(), Long.MAX_VALUE, limit);
      case TIME ->
          lookup
              .fromTimestamp(partition, wanted.at())
              .thenComposeAsync(
                  found -> scan(log, found.offset(), Long.MAX_VALUE, limit), sources.reader());
      case BEFORE -> before(log, Math.min(wanted.at(), log.committedOffset()), limit, limit);
    };
  }

  /**
   * A log is read only forwards, and compaction leaves gaps of any length in it. So the span that
   * is read doubles while it is empty, and halves while it has more than a page.
   */
  private CompletableFuture<Page> before(
      ReplicatedLog log, long untilOffset, long span, int limit) {
    return scan(log, untilOffset - span, untilOffset, limit)
        .thenCompose(
            page -> {
              if (page.records().isEmpty() && page.fromOffset() > page.startOffset()) {
                return before(log, page.fromOffset(), 2 * span, limit);
              }
              return page.nextOffset() < untilOffset && span > 1
                  ? before(log, untilOffset, span / 2, limit)
                  : completedFuture(page);
            });
  }

  private CompletableFuture<Page> scan(
      ReplicatedLog log, long fromOffset, long untilOffset, int limit) {
    long endOffset = log.committedOffset();
    long first = Math.max(log.startOffset(), Math.min(fromOffset, endOffset));
    return new PageScan(log, sources.reader(), first, Math.min(untilOffset, endOffset), limit)
        .read();
  }
}
