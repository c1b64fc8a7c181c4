package io.flotilla.node.cluster.core;

import io.flotilla.log.Acks;
import io.flotilla.log.AppendOptions;
import io.flotilla.log.LogException;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.node.cluster.ClusterException.Reason;
import io.flotilla.node.cluster.codec.EntryCodec;
import io.flotilla.node.cluster.decision.Answer;
import io.flotilla.node.cluster.decision.Call.Proposal;
import io.flotilla.node.cluster.decision.Decider;
import io.flotilla.node.cluster.decision.Decision;
import io.flotilla.node.cluster.decision.Reply;
import io.flotilla.node.metadata.Entry;
import io.flotilla.node.metadata.MetadataImage;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides proposals while this node leads the metadata. Owned by the core thread.
 *
 * <p>It works in rounds, one at a time. A round confirms with a majority that this node leads,
 * applies all that is committed, decides the waiting proposals one after the other, and appends
 * their entries as one batch. No answer, not even a refusal, leaves before that batch commits.
 *
 * <p>An append of unknown fate may land ahead of the next batch. That batch then misses its {@link
 * Entry#intendedOffset}, so it is void, and its proposals are decided again on the fuller image.
 *
 * <p>When a snapshot is due, a round first appends it, and has the log before it deleted.
 */
final class Controller {
  private static final Logger LOG = LoggerFactory.getLogger(Controller.class);
  private static final int MAX_WAITING = 20_000;
  private static final int MAX_ROUND_BYTES = 1 << 20;
  private static final Duration STEP_TIMEOUT = Duration.ofSeconds(5);
  private static final AppendOptions ON_A_MAJORITY = new AppendOptions(Acks.ALL, 1, STEP_TIMEOUT);
  private static final Reply BUSY = unavailable("Too many changes to the metadata are waiting.");
  private static final Reply DISK_FULL =
      unavailable("The disk of the node that leads the metadata is full.");

  private record Waiting(Proposal proposal, CompletableFuture<Reply> reply) {}

  private record Decided(CompletableFuture<Reply> reply, Reply ifCommitted) {}

  private final CoreThread thread;
  private final Snapshots snapshots;
  private final LocalImage image;
  private final Decider decider;
  private final Supplier<Set<Integer>> liveNodes;
  private final InstantSource clock;
  private final Queue<Waiting> waiting = new ArrayDeque<>();
  private ReplicatedLog log;
  private boolean inRound;
  private boolean lastAppendInDoubt;

  Controller(
      CoreThread thread,
      ReplicatedLog log,
      Snapshots snapshots,
      LocalImage image,
      Decider decider,
      Supplier<Set<Integer>> liveNodes,
      InstantSource clock) {
    this.thread = thread;
    this.log = log;
    this.snapshots = snapshots;
    this.image = image;
    this.decider = decider;
    this.liveNodes = liveNodes;
    this.clock = clock;
  }

  /** Goes on with the replica that has replaced one in a failed directory. */
  void use(ReplicatedLog replica) {
    log = replica;
  }

  CompletableFuture<Reply> decide(Proposal proposal) {
    if (waiting.size() >= MAX_WAITING) {
      return CompletableFuture.completedFuture(BUSY);
    }
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    waiting.add(new Waiting(proposal, reply));
    if (!inRound) {
      nextRound();
    }
    return reply;
  }

  private void nextRound() {
    // A proposal that comes later than the confirmation is not covered by it.
    int count = waiting.size();
    inRound = count > 0;
    if (inRound) {
      thread.after(log.latestOffset(), end -> catchUp(end, count), notLeader -> abandon());
    }
  }

  private void catchUp(long endOffset, int count) {
    thread.after(
        image.reaches(endOffset, STEP_TIMEOUT),
        reached -> {
          if (!reached) {
            abandon();
          } else if (snapshots.claim()) {
            appendSnapshot(count);
          } else {
            decideRound(count);
          }
        });
  }

  private void appendSnapshot(int count) {
    Entry snapshot = image.get().snapshot();
    List<byte[]> encoded = List.of(EntryCodec.encode(snapshot));
    thread.after(
        log.append(EntryCodec.batchOf(encoded, clock.millis()), ON_A_MAJORITY),
        offset -> {
          lastAppendInDoubt = false;
          if (offset == snapshot.intendedOffset()) {
            thread.after(log.deleteBefore(offset, STEP_TIMEOUT), start -> {}, Controller::keepLog);
          }
          catchUp(offset + 1, count);
        },
        refusal -> {
          keepLog(refusal);
          lastAppendInDoubt = true;
          abandon();
        });
  }

  private static void keepLog(LogException refusal) {
    LOG.info("The metadata log is kept until the next snapshot: {}", refusal.getMessage());
  }

  private void abandon() {
    while (!waiting.isEmpty()) {
      waiting.remove().reply.complete(Reply.UNDECIDED);
    }
    inRound = false;
  }

  private void decideRound(int count) {
    long firstOffset = image.get().endOffset();
    Set<Integer> live = liveNodes.get();
    MetadataImage ahead = image.get();
    List<Decided> round = new ArrayList<>();
    List<byte[]> entries = new ArrayList<>();
    int bytes = 0;
    while (round.size() < count && bytes < MAX_ROUND_BYTES) {
      Waiting next = waiting.remove();
      Decision decision = decider.decide(ahead, next.proposal, live);
      // Even an empty entry settles the doubt: it lands behind the doubtful one, or in its place.
      if (!decision.events().isEmpty() || (lastAppendInDoubt && entries.isEmpty())) {
        Entry entry = new Entry(ahead.endOffset(), decision.events());
        byte[] encoded = EntryCodec.encode(entry);
        ahead = ahead.apply(entry);
        entries.add(encoded);
        bytes += encoded.length;
      }
      round.add(new Decided(next.reply, new Reply(decision.answer(), ahead.endOffset())));
    }
    if (entries.isEmpty()) {
      succeed(round);
    } else {
      append(entries, firstOffset, round);
    }
  }

  private void append(List<byte[]> entries, long intendedOffset, List<Decided> round) {
    thread.after(
        log.append(EntryCodec.batchOf(entries, clock.millis()), ON_A_MAJORITY),
        offset -> {
          lastAppendInDoubt = false;
          if (offset == intendedOffset) {
            succeed(round);
          } else {
            fail(round, Reply.UNDECIDED);
          }
        },
        refusal -> {
          boolean full = refusal.reason() == LogException.Reason.DISK_FULL;
          lastAppendInDoubt |= !full;
          fail(round, full ? DISK_FULL : Reply.UNDECIDED);
        });
  }

  private void succeed(List<Decided> round) {
    round.forEach(decided -> decided.reply.complete(decided.ifCommitted));
    nextRound();
  }

  private void fail(List<Decided> round, Reply reply) {
    round.forEach(decided -> decided.reply.complete(reply));
    nextRound();
  }

  private static Reply unavailable(String message) {
    return new Reply(new Answer.Refused(Reason.UNAVAILABLE, message), 0);
  }
}
