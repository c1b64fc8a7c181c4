package io.flotilla.log.replica;

import io.flotilla.log.consensus.Consensus;
import io.flotilla.log.message.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A leader's followers: a feed for each one that is reachable, and what they add up to. */
final class Followers {
  private final Context context;
  private final Replica replica;
  private final Consensus consensus;
  private final List<Integer> members;
  private final List<Feed> feeds = new ArrayList<>();

  Followers(Context context, Replica replica, Consensus consensus) {
    this.context = context;
    this.replica = replica;
    this.consensus = consensus;
    this.members = replica.log().members();
  }

  /** Gives each new session a new feed, since nothing is known of a follower that was away. */
  void followSessions() {
    for (int member : members) {
      Peer peer = context.peers().of(member);
      Feed feed = of(member);
      if (feed != null && !feed.peer().equals(peer)) {
        forget(member);
        feed = null;
      }
      if (feed == null && peer != null) {
        feeds.add(new Feed(context, replica, peer, consensus.term()));
      }
    }
  }

  @Nullable Feed of(int nodeId) {
    for (Feed feed : feeds) {
      if (feed.peer().nodeId() == nodeId) {
        return feed;
      }
    }
    return null;
  }

  /** Starts afresh with a follower, which is out of the ISR until it has answered again. */
  void forget(int nodeId) {
    Feed feed = of(nodeId);
    if (feed != null) {
      feed.end();
      feeds.remove(feed);
    }
  }

  void onAppended(Peer from, Message.Appended reply) {
    Feed feed = of(from.nodeId());
    if (feed != null && feed.peer().equals(from)) {
      feed.onAppended(reply);
      consensus.matched(from.nodeId(), feed.syncedIndex());
    }
  }

  /** Sends what is due, and says whether there will be more to do as time passes. */
  boolean pump(long nowNanos) {
    boolean busy = false;
    for (Feed feed : feeds) {
      feed.pump(consensus.commitIndex(), nowNanos);
      busy |= feed.isBusy(consensus.commitIndex());
    }
    return busy;
  }

  /** The ISR, in the order of the members. */
  List<Integer> inSync(long nowNanos) {
    List<Integer> nodeIds = new ArrayList<>(members.size());
    for (int member : members) {
      Feed feed = of(member);
      if (feed == null ? member == context.self() : feed.updateInSync(nowNanos)) {
        nodeIds.add(member);
      }
    }
    return nodeIds;
  }

  /** How many entries each follower has yet to sync, of those whose progress is known. */
  Map<Integer, Long> lagBehind(long lastIndex) {
    Map<Integer, Long> lag = new HashMap<>();
    for (Feed feed : feeds) {
      if (feed.isFollowing()) {
        lag.put(feed.peer().nodeId(), lastIndex - feed.syncedIndex());
      }
    }
    return lag;
  }

  /** How many reachable replicas have synced a committed entry, the leader included. */
  int syncedCopies(long index) {
    return 1 + count(feed -> feed.syncedIndex() >= index);
  }

  /** How far the slowest follower has got, of those that are taking entries. */
  long slowestIndex() {
    return feeds.stream()
        .filter(feed -> feed.isFollowing() && !feed.isDiskFull())
        .mapToLong(Feed::syncedIndex)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Whether a majority follows this leader, and has heard from it within the election timeout. */
  boolean haveHeardLately(long nowNanos) {
    return makeMajority(
        count(feed -> feed.isFollowing() && feed.peer().session().hasHeardUsLately(nowNanos)));
  }

  /** Whether so many disks are full that no majority could store a new record. */
  boolean lackRoom() {
    int full = count(Feed::isDiskFull);
    return full > 0 && !makeMajority(feeds.size() - full);
  }

  /** Sends a round of heartbeats, and returns a test of whether a majority has accepted them. */
  BooleanSupplier askToConfirm() {
    List<BooleanSupplier> answers = feeds.stream().map(Feed::askToConfirm).toList();
    return () -> makeMajority(answers.stream().filter(BooleanSupplier::getAsBoolean).count());
  }

  void end() {
    feeds.forEach(Feed::end);
  }

  private boolean makeMajority(long followers) {
    return 1 + followers > members.size() / 2;
  }

  private int count(Predicate<Feed> test) {
    int count = 0;
    for (Feed feed : feeds) {
      count += test.test(feed) ? 1 : 0;
    }
    return count;
  }
}
