package io.flotilla.log.consensus;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.disk.DiskWork;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.message.Message;
import io.flotilla.log.store.Storage;
import io.flotilla.log.store.StoredLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.proto.RaftProtos.TermIndexProto;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.impl.InlineDivision;
import org.apache.ratis.server.impl.InlineServer;
import org.apache.ratis.util.ProtoUtils;

/**
 * One replica's Raft group. It never acts by itself: the replica calls it, then looks at its role,
 * term and commit index. What it writes is not yet synced when a call returns.
 */
public final class Consensus {
  /** What an election needs from the replica. */
  public interface Driver {
    /** Asks a member for its vote, after syncing this replica's. Called on any thread. */
    CompletableFuture<Message.VoteReply> requestVote(int voter, Message.Ballot ballot);

    /** An election changed the term or the role. */
    void electionMoved();
  }

  private final StoredLog log;
  private final RaftGroupId groupId;
  private final RaftPeerId selfId;
  private final Map<Integer, RaftPeerId> peerIds = new LinkedHashMap<>();
  private final Map<Integer, RaftRpcRequestProto> envelopes = new HashMap<>();
  private final JournalRaftLog raftLog;
  private final InlineDivision division;

  Consensus(InlineServer server, int self, Storage storage, StoredLog log, Driver driver)
      throws IOException {
    this.log = log;
    this.groupId = RaftGroupId.valueOf(new UUID(1, log.id().value()));
    this.selfId = peerId(self);
    log.members().forEach(member -> peerIds.put(member, peerId(member)));
    this.raftLog =
        new JournalRaftLog(
            RaftGroupMemberId.valueOf(selfId, groupId), server.properties(), storage, log);
    raftLog.open(log.storedIndex(), entry -> {});
    List<RaftPeer> peers =
        peerIds.values().stream().map(id -> RaftPeer.newBuilder().setId(id).build()).toList();
    this.division =
        server.start(
            RaftGroup.valueOf(groupId, peers), raftLog, new Ballots(Map.copyOf(peerIds), driver));
    installMembershipFromLog();
  }

  static RaftPeerId peerId(int member) {
    return RaftPeerId.valueOf("node-" + member);
  }

  public long term() {
    return division.getInfo().getCurrentTerm();
  }

  public boolean isLeader() {
    return division.getInfo().isLeader();
  }

  public boolean isCandidate() {
    return division.getInfo().isCandidate();
  }

  public long commitIndex() {
    return raftLog.getLastCommittedIndex();
  }

  /** For a follower: starts an election, with a pre-vote. */
  public void campaign() {
    division.campaign();
  }

  /** For a follower: starts an election at once, as its leader asks, if it has the leader's log. */
  public void takeOver(int leader, Message.TakeOver request) {
    var proto =
        StartLeaderElectionRequestProto.newBuilder()
            .setServerRequest(envelope(leader))
            .setLeaderLastEntry(position(request.lastTerm(), request.lastIndex()));
    unchecked(() -> division.startLeaderElection(proto.build()));
  }

  /** Becomes a follower, in the given term if that is higher than the current one. */
  public void stepDown(long term) {
    unchecked(() -> division.stepDown(term));
  }

  /** Becomes a follower that has used its vote, in the given term if that is the higher one. */
  public void abstain(long term) {
    unchecked(() -> division.abstain(term));
  }

  /** Decides on a ballot. A vote must be synced before the candidate hears of it. */
  public boolean vote(int candidate, Message.Ballot ballot) {
    var request =
        RequestVoteRequestProto.newBuilder()
            .setServerRequest(envelope(candidate))
            .setCandidateTerm(ballot.term())
            .setPreVote(ballot.preVote())
            .setCandidateLastEntry(position(ballot.lastTerm(), ballot.lastIndex()));
    try {
      return division.requestVote(request.build()).getServerReply().getSuccess();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Matches a leader's entries against the log, and appends them if they fit. */
  public Message.Outcome append(int leader, Message.Append append) {
    try {
      var request =
          AppendEntriesRequestProto.newBuilder()
              .setServerRequest(envelope(leader))
              .setLeaderTerm(append.term());
      // Ratis takes "no previous entry" for index 0, and would commit one entry too many.
      request.setLeaderCommit(Math.min(append.commitIndex(), append.lastIndex()));
      if (append.previousIndex() >= 0) {
        request.setPreviousLog(position(append.previousTerm(), append.previousIndex()));
      }
      boolean membership = division.membershipIndex() > append.previousIndex();
      for (Entry entry : append.entries()) {
        request.addEntries(JournalRaftLog.toProto(entry));
        membership |= entry.kind() == Entry.Kind.MEMBERSHIP;
      }
      raftLog.offer(append.entries());
      var result = division.appendEntriesAsync(request.build()).join().getResult();
      if (membership) {
        installMembershipFromLog();
      }
      return switch (result) {
        case SUCCESS -> Message.Outcome.MATCHED;
        case INCONSISTENCY -> Message.Outcome.MISMATCHED;
        default -> Message.Outcome.DEPOSED;
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      raftLog.offer(List.of());
    }
  }

  /**
   * For a follower: entries that a leader called committed before they were synced here now are.
   */
  public void commitSynced(long index) {
    raftLog.updateCommitIndex(index, term(), false);
  }

  /** For any role but a leader's: the log has taken another replica's base, which is committed. */
  public void installed() {
    commitSynced(log.storedIndex());
    unchecked(this::installMembershipFromLog);
  }

  /** For a leader: a follower has synced the leader's log up to an index. */
  public void matched(int follower, long index) {
    division.matched(requireNonNull(peerIds.get(follower)), index);
  }

  /** For a leader: commits what it and a majority have synced. */
  public void updateCommit() {
    division.updateCommit();
  }

  public void close() {
    division.close();
  }

  long membershipIndex() {
    return division.membershipIndex();
  }

  /**
   * The log is the truth. Ratis drops all membership from a request's first index on, even when the
   * request is a repeat that truncates nothing.
   */
  private void installMembershipFromLog() throws IOException {
    Optional<Entry> membership = log.lastMembership();
    if (membership.isPresent()) {
      division.installMembership(JournalRaftLog.toProto(membership.get()));
    }
  }

  private RaftRpcRequestProto envelope(int from) {
    return envelopes.computeIfAbsent(
        from,
        member ->
            RaftRpcRequestProto.newBuilder()
                .setRequestorId(peerId(member).toByteString())
                .setReplyId(selfId.toByteString())
                .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(groupId))
                .build());
  }

  private static TermIndexProto position(long term, long index) {
    return TermIndexProto.newBuilder().setTerm(term).setIndex(index).build();
  }

  private static void unchecked(DiskWork call) {
    try {
      call.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
