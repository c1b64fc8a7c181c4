package io.flotilla.log.replica;

import io.flotilla.log.Leadership;
import io.flotilla.log.ReplicaStatus;
import io.flotilla.log.Restoration;
import io.flotilla.log.consensus.Consensus;
import io.flotilla.log.consensus.RaftGroups;
import io.flotilla.log.journal.Health;
import io.flotilla.log.message.Message;
import io.flotilla.log.segment.DamageException;
import io.flotilla.log.store.Limits;
import io.flotilla.log.store.Storage;
import io.flotilla.log.store.StoredLog;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's replica of one log. It passes events to Raft, and after each one brings its own role
 * into line with Raft's.
 */
final class Replica {
  private static final Logger LOG = LoggerFactory.getLogger(Replica.class);

  private final Context context;
  private final Storage storage;
  private final StoredLog log;
  private final Consensus consensus;
  private final Candidacy candidacy;
  private final LogHandle handle;
  private final Refill refill;
  private final Rebasing rebasing;
  private final Inbox inbox;
  private Role role;

  Replica(Context context, Storage storage, StoredLog log, RaftGroups groups) {
    this.context = context;
    this.storage = storage;
    this.log = log;
    this.candidacy = new Candidacy(context, storage, log);
    this.handle = new LogHandle(context, log, this);
    this.refill = new Refill(context, this);
    this.role = candidacy.inTurn(Duration.ZERO, null);
    this.consensus =
        groups.start(storage, log, new Canvass(context, storage, log.id(), this::settle));
    this.rebasing = new Rebasing(context, this, consensus);
    this.inbox =
        new Inbox(this, consensus, refill, context.config().electionTimeout(), this::commitSynced);
    log.health().damagedSegments().forEach(segment -> Mending.start(context, this, segment));
    context.agenda().soon(this);
  }

  Storage storage() {
    return storage;
  }

  Inbox inbox() {
    return inbox;
  }

  Rebasing rebasing() {
    return rebasing;
  }

  StoredLog log() {
    return log;
  }

  LogHandle handle() {
    return handle;
  }

  /** The leader's state, if this replica leads and has committed in its term. */
  @Nullable Leading serving() {
    return role instanceof Leading leading && leading.isServing() ? leading : null;
  }

  ReplicaStatus status() {
    Leading leading = serving();
    return new ReplicaStatus(
        log.health().forgetful() || !log.health().isReadable(),
        leading == null ? Map.of() : leading.followerLag());
  }

  /** Does whatever is due. */
  void takeTurn() {
    if (role instanceof Leading leading) {
      consensus.updateCommit();
      storeCommitted();
      leading.takeTurn();
      if (!candidacy.reachesMajority() || (log.members().size() > 1 && candidacy.isStalled())) {
        stepDown(consensus.term());
      }
    } else if (!(role instanceof Role.Closed)) {
      storeCommitted();
      if (role instanceof Role.Seeking seeking) {
        refill.surveyIfDue();
        if (candidacy.reachesMajority() && candidacy.isSound()) {
          campaignIfDue(seeking);
        } else {
          context.elections().leave(this);
        }
      }
    }
  }

  private void campaignIfDue(Role.Seeking seeking) {
    if (System.nanoTime() - seeking.dueNanos() < 0
        || !candidacy.isFitToLead()
        || context.leaderships().of(log.id()).hasLeader()) {
      context.elections().leave(this);
      context.agenda().later(this);
    } else if (context.elections().tryStart(this)) {
      role = new Role.Campaigning(seeking.lostElections());
      context.tally().roleTaken(role);
      consensus.campaign();
    }
  }

  void onAppend(Peer from, Message.Append append) {
    Message.Outcome outcome = inbox.refusalOf(append);
    if (outcome == null) {
      outcome = consensus.append(from.nodeId(), append);
      refill.endIfDone();
      settle();
      if (outcome == Message.Outcome.MATCHED) {
        rebasing.matched();
      }
      if (outcome != Message.Outcome.DEPOSED && !(role instanceof Role.Following)) {
        become(new Role.Following(from, append.term()));
      }
    }
    inbox.answer(from, append, outcome);
  }

  /** Without this, each log that is catching up would keep its last entries in memory. */
  private void commitSynced(long index) {
    if (index > consensus.commitIndex() && role instanceof Role.Following) {
      commitUpTo(index);
    }
  }

  /** For any role but a leader's: another replica has this one's entry at an index committed. */
  void commitUpTo(long index) {
    consensus.commitSynced(index);
    storeCommitted();
  }

  /** Has a leader look at what its log keeps. */
  void check(Keeper.Check check) {
    Leading leading = serving();
    if (leading != null
        && (check == Keeper.Check.RETENTION || handle.policy().compaction() != null)) {
      leading.check(check);
    }
  }

  /** The log has another replica's base, and that is synced. */
  void onRebased() {
    if (!(role instanceof Role.Closed)) {
      refill.endIfDone();
      withdraw();
      handle.notifyWatchers();
      context.agenda().soon(this);
    }
  }

  /** Makes a leader forget what it knew of this follower, and ask again. */
  private void withdraw() {
    if (role instanceof Role.Following following) {
      following.leader().session().send(new Message.Withdraw(log.id()));
    }
  }

  void onAppended(Peer from, Message.Appended reply) {
    onTerm(reply.term());
    if (role instanceof Leading leading) {
      leading.onAppended(from, reply);
      context.agenda().soon(this);
    }
  }

  /** Another node has reached a term. */
  void onTerm(long term) {
    if (term > consensus.term()) {
      stepDown(term);
    }
  }

  void onVoteRequest(Peer from, Message.VoteRequest request) {
    Message.Ballot ballot = request.ballot();
    boolean hasLeader = role instanceof Leading || role instanceof Role.Following;
    boolean granted =
        !(ballot.preVote() && hasLeader)
            && refill.mayVoteFor(ballot)
            && consensus.vote(from.nodeId(), ballot);
    settle();
    if (role instanceof Role.Seeking seeking) {
      // A candidate that is refused for its short log cannot win, but this replica may.
      Role.Seeking next =
          granted
              ? candidacy.inTurn(Candidacy.GRACE, from.nodeId())
              : new Role.Seeking(System.nanoTime(), seeking.lostElections());
      if (granted || (ballot.preVote() && ballot.term() >= consensus.term())) {
        become(next);
      }
    }
    Message reply = new Message.VoteReply(request.id(), granted, consensus.term());
    if (ballot.preVote()) {
      from.session().send(reply);
    } else {
      storage.afterSync(() -> from.session().send(reply));
    }
  }

  void onTakeOver(Peer from, Message.TakeOver request) {
    if (follows(from)
        && request.lastTerm() == consensus.term()
        && candidacy.isFitToLead()
        && !log.owesCompaction()) {
      become(new Role.Campaigning(0));
      consensus.takeOver(from.nodeId(), request);
      settle();
    }
  }

  void onAnnounce(Peer from, Leadership leadership) {
    onTerm(leadership.epoch());
    if (leadership.hasLeader()) {
      handle.otherNodeLeads();
    } else if (leadership.equals(Leadership.UNKNOWN) && follows(from)) {
      // The leader has deleted its replica, and this one is most likely next.
      become(candidacy.inTurn(context.config().electionTimeout().multipliedBy(2), from.nodeId()));
    } else if (follows(from) && leadership.epoch() == consensus.term()) {
      become(candidacy.inTurn(Candidacy.GRACE, from.nodeId()));
    }
  }

  void onWithdraw(Peer from) {
    if (role instanceof Leading leading) {
      leading.onWithdraw(from);
      context.agenda().soon(this);
    }
  }

  Message.Standing onSurvey(Message.Survey survey) {
    return refill.standing(survey.id());
  }

  /** Gives up this replica's vote in every term up to one in which it may have voted. */
  void abstain(long term) {
    consensus.abstain(term);
    settle();
  }

  /**
   * Neither leads nor follows until the segment is mended. It still votes, as it knows its log's
   * end.
   */
  void onDamage(DamageException damage) {
    Health health = log.health();
    if (role instanceof Role.Closed
        || health.damagedSegments().contains(damage.segment())
        || !log.segments().names().contains(damage.segment())) {
      return;
    }
    LOG.warn("{} is damaged: {}", log.id(), damage.getMessage());
    storage.diagnose(log, health.damagedIn(damage.segment()));
    withdraw();
    if (role instanceof Role.Following) {
      become(candidacy.inTurn(Duration.ZERO, null));
    }
    stepDown(consensus.term());
    Mending.start(context, this, damage.segment());
  }

  void onMended(long segment) {
    if (!(role instanceof Role.Closed)) {
      context.tally().restored(log.id(), Restoration.SEGMENT_MENDED);
      storage.diagnose(log, log.health().mendedIn(segment));
      context.agenda().soon(this);
    }
  }

  /** A session with one of the log's members has begun or ended. */
  void onPeerChanged(Peer peer, boolean reachable) {
    if (follows(peer)) {
      become(candidacy.inTurn(Duration.ZERO, null));
    } else if (role instanceof Role.Seeking) {
      become(candidacy.inTurn(reachable ? Candidacy.GRACE : Duration.ZERO, null));
    } else {
      context.agenda().soon(this);
    }
  }

  /**
   * Stops the replica, and fails what waits for it.
   *
   * @param farewell what a leader tells the other nodes
   */
  void close(Leadership farewell) {
    if (role instanceof Leading leading) {
      leading.end(farewell);
    }
    inbox.refuseWaiting(Message.Outcome.ABSENT);
    withdraw();
    become(new Role.Closed());
    consensus.close();
    handle.close();
  }

  private boolean follows(Peer peer) {
    return role instanceof Role.Following following && following.leader().equals(peer);
  }

  private void stepDown(long term) {
    consensus.stepDown(term);
    settle();
  }

  /** Brings the role into line with Raft's. */
  private void settle() {
    long term = consensus.term();
    if (role instanceof Leading leading) {
      if (!consensus.isLeader()) {
        leading.end(Leadership.vacant(leading.epoch()));
        become(candidacy.inTurn(Candidacy.GRACE.multipliedBy(2), null));
      }
    } else if (consensus.isLeader()) {
      become(new Leading(context, this, consensus));
    } else if (role instanceof Role.Following following && following.term() < term) {
      following.leader().session().send(new Message.LaterTerm(log.id(), term));
      become(candidacy.inTurn(Candidacy.GRACE, following.leader().nodeId()));
    } else if (role instanceof Role.Campaigning campaigning && !consensus.isCandidate()) {
      become(Candidacy.afterLosing(campaigning.lostElections() + 1));
    }
    storeCommitted();
  }

  private void become(Role next) {
    role = next;
    context.tally().roleTaken(next);
    context.elections().leave(this);
    context.agenda().soon(this);
  }

  private void storeCommitted() {
    if (consensus.commitIndex() > log.storedIndex()) {
      long offsetBefore = log.segments().endOffset();
      Limits limitsBefore = log.limits();
      if (!storage.commit(log, consensus.commitIndex())) {
        context.agenda().later(this);
      }
      handle.committedFrom(offsetBefore);
      if (!log.limits().equals(limitsBefore)) {
        context.compactor().consider(this);
      }
    }
  }
}
