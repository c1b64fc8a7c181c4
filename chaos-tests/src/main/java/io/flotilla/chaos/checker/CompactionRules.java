package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Holds every gap that a consumer or a replica shows to what compaction may remove: a record that a
 * later one of its record key supersedes, and a tombstone that is old enough and the last of its
 * key to go. So replicas may differ in what they still hold, but never in what it amounts to.
 */
final class CompactionRules implements WorkloadRules {
  private static final int RECORD_KEY = 0;
  private static final int TOMBSTONE = 1;

  /** The offsets, in rising order, that one replica or the final read had below its end. */
  private record Listing(long timeMicros, String reader, int key, long end, LongList offsets) {}

  private final ObservedLogs observed;
  private final Sends sends;
  private final Findings findings;
  private final Ages ages = new Ages();
  private final LongTable labels = new LongTable(2);
  private final Map<Integer, KeyedLog> logs = new HashMap<>();
  private final Map<Integer, LongList> finalOffsets = new HashMap<>();
  private final List<Listing> listings = new ArrayList<>();
  private long tombstoneMillis;
  private long healedMicros = Long.MAX_VALUE;
  private long replicaListings;
  private long superseded;
  private long expired;

  CompactionRules(ObservedLogs observed, Sends sends, Findings findings) {
    this.observed = observed;
    this.sends = sends;
    this.findings = findings;
  }

  @Override
  public void on(long timeMicros, Event event) {
    ages.on(timeMicros, event);
    if (event instanceof Event.Compaction policy) {
      tombstoneMillis = policy.tombstoneMillis();
    } else if (event instanceof Event.Keyed keyed) {
      labels.set(keyed.value(), RECORD_KEY, keyed.recordKey());
      labels.set(keyed.value(), TOMBSTONE, keyed.tombstone() ? 1 : 0);
    } else if (event instanceof Event.ReplicaRecords replica) {
      list(timeMicros, replica);
    } else if (event instanceof Event.FinalRecords part) {
      offsetsOf(part.run()).forEach(finalOffsetsOf(part.run().key())::add);
    } else if (event instanceof Event.FinalRead read) {
      long end = observed.of(read.key()).finalEnd();
      LongList offsets = inOrder(finalOffsetsOf(read.key()).longStream());
      listings.add(new Listing(timeMicros, ReadRules.FINAL_READ, read.key(), end, offsets));
    } else if (event instanceof Event.Healed) {
      healedMicros = timeMicros;
    }
  }

  @Override
  public boolean takesGap(Gap gap) {
    log(gap.key()).add(gap, ages.sendsTo(gap.key()));
    return true;
  }

  @Override
  public boolean takesUnread(int key, long offset) {
    return log(key).gapAt(offset) != null;
  }

  @Override
  public List<Totals.Count> finish(List<Fault> faults) {
    sends.forEachValue(
        value -> {
          if (labels.contains(value) && sends.state(value) != Sends.State.FAIL) {
            log(sends.writer(value).log().key())
                .add(value, recordKey(value), sends.knownOffset(value));
          }
        });
    logs.values().forEach(log -> judgeGaps(log, faults));
    listings.forEach(this::judgeDeletedKeys);
    return List.of(
        findings.require(
            new Totals.Count("Compacted away", superseded),
            "No superseded record was removed before the healing."),
        findings.require(
            new Totals.Count("Tombstones expired", expired),
            "No tombstone was removed before the healing."),
        new Totals.Count("Replica listings", replicaListings));
  }

  private void list(long timeMicros, Event.ReplicaRecords replica) {
    String reader = ReadRules.replicaOn(replica.node());
    int key = observed.declared(replica.key());
    LongList offsets = inOrder(replica.runs().stream().flatMapToLong(CompactionRules::offsetsOf));
    long next = 0;
    for (long offset : offsets) {
      takesGap(new Gap(timeMicros, reader, key, next, offset));
      next = offset + 1;
    }
    takesGap(new Gap(timeMicros, reader, key, next, replica.end()));
    listings.add(new Listing(timeMicros, reader, key, replica.end(), offsets));
    replicaListings++;
  }

  /** If any later write of a record key was in the log, so was the next one: only that counts. */
  private void judgeGaps(KeyedLog log, List<Fault> faults) {
    Long2LongMap nextSentMicros = new Long2LongOpenHashMap();
    nextSentMicros.defaultReturnValue(Long.MAX_VALUE);
    LongList offsets = log.offsets();
    for (int index = offsets.size() - 1; index >= 0; index--) {
      long offset = offsets.getLong(index);
      long value = log.valueAt(offset);
      long supersededMicros = nextSentMicros.put(recordKey(value), ages.sentMicros(value));
      Gap gap = log.gapAt(offset);
      if (gap == null || !log.isCertain(recordKey(value))) {
        continue;
      }
      int underFaults = gap.timeMicros() < healedMicros ? 1 : 0;
      if (supersededMicros <= gap.timeMicros()) {
        superseded += underFaults;
      } else if (!isTombstone(value)) {
        report(Rule.LOST_LATEST, gap, offset, value, "was the latest");
      } else if (ages.mayHaveReached(tombstoneMillis, value, gap.timeMicros(), faults)) {
        expired += underFaults;
      } else {
        String age = Phrases.seconds(gap.timeMicros() - ages.sentMicros(value));
        report(Rule.LOST_TOMBSTONE, gap, offset, value, "was, " + age + " before, the tombstone");
      }
    }
  }

  private void report(Rule rule, Gap gap, long offset, long value, String role) {
    findings.add(
        rule,
        gap.timeMicros(),
        gap.key(),
        () ->
            "%s found nothing at offset %s of key %s, but value %s there %s of record key %s."
                .formatted(gap.reader(), offset, gap.key(), value, role, recordKey(value)));
  }

  private void judgeDeletedKeys(Listing listing) {
    KeyedLog log = log(listing.key());
    Long2LongMap lastHeld = new Long2LongOpenHashMap();
    for (long offset : listing.offsets()) {
      if (log.hasWriteAt(offset)) {
        lastHeld.put(recordKey(log.valueAt(offset)), offset);
      }
    }
    for (Long2LongMap.Entry entry : lastHeld.long2LongEntrySet()) {
      long recordKey = entry.getLongKey();
      long held = entry.getLongValue();
      long last = log.lastOffset(recordKey);
      boolean isDeleted =
          log.isCertain(recordKey) && last < listing.end() && isTombstone(log.valueAt(last));
      if (isDeleted && !isTombstone(log.valueAt(held))) {
        findings.add(
            Rule.RETURNED_KEY,
            listing.timeMicros(),
            listing.key(),
            () ->
                "%s found record key %s at offset %s of key %s, but not its tombstone at offset %s."
                    .formatted(listing.reader(), recordKey, held, listing.key(), last));
      }
    }
  }

  private long recordKey(long value) {
    return labels.get(value, RECORD_KEY);
  }

  private boolean isTombstone(long value) {
    return labels.get(value, TOMBSTONE) != 0;
  }

  private KeyedLog log(int key) {
    return logs.computeIfAbsent(key, unused -> new KeyedLog());
  }

  private LongList finalOffsetsOf(int key) {
    return finalOffsets.computeIfAbsent(key, unused -> new LongArrayList());
  }

  private static LongList inOrder(LongStream offsets) {
    return LongArrayList.wrap(offsets.sorted().toArray());
  }

  private static LongStream offsetsOf(Event.Run run) {
    return LongStream.range(run.offset(), run.end());
  }
}
