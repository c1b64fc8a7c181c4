package io.flotilla.log.consensus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.HostConfig;
import io.flotilla.log.LogId;
import io.flotilla.log.disk.FaultyDisk;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.TestBatches;
import io.flotilla.log.message.Message;
import io.flotilla.log.store.Storage;
import io.flotilla.log.store.StoredLog;
import io.flotilla.log.store.Volumes;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RaftPeerProto;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One follower, given the messages that have tripped up Raft logs. The test's thread is its loop.
 */
class ConsensusTest implements Consensus.Driver {
  private final List<Integer> members = List.of(1, 2, 3);
  private final BlockingQueue<Runnable> loop = new LinkedBlockingQueue<>();
  private final FaultyDisk disk = new FaultyDisk();
  private final Map<Message.Ballot, CompletableFuture<Message.VoteReply>> ballots =
      new ConcurrentHashMap<>();
  private HostConfig config;
  private Volumes volumes;
  private Storage storage;
  private StoredLog log;
  private Consensus follower;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    config = HostConfig.of(1, directory, Map.of(1, new InetSocketAddress(0)));
    open(true);
  }

  private void open(boolean isNew) throws IOException {
    volumes = new Volumes(config, disk, InstantSource.system(), loop::add, fault -> {});
    volumes.identity().save();
    storage = volumes.online().get(0);
    log = isNew ? storage.create(new LogId(1), members, false) : storage.logs().iterator().next();
    follower =
        new RaftGroups(members.get(0), config.directories().get(0), loop::add)
            .start(storage, log, this);
  }

  @AfterEach
  void stop() throws IOException {
    follower.close();
    volumes.close(false);
  }

  @Override
  public CompletableFuture<Message.VoteReply> requestVote(int voter, Message.Ballot ballot) {
    return ballots.computeIfAbsent(ballot, asked -> new CompletableFuture<>()).copy();
  }

  @Override
  public void electionMoved() {}

  private void runUntil(BooleanSupplier done) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              Optional.ofNullable(loop.poll()).ifPresent(Runnable::run);
              return done.getAsBoolean();
            });
  }

  private void sync() {
    AtomicBoolean synced = new AtomicBoolean();
    storage.afterSync(() -> synced.set(true));
    storage.write();
    runUntil(synced::get);
  }

  private Entry membership(long term, long index) {
    var voters = RaftConfigurationProto.newBuilder();
    members.forEach(
        member ->
            voters.addPeers(
                RaftPeerProto.newBuilder().setId(Consensus.peerId(member).toByteString())));
    return Entry.of(
        term, index, Entry.Kind.MEMBERSHIP, Unpooled.wrappedBuffer(voters.build().toByteArray()));
  }

  private static Entry records(long term, long index, long offset) {
    return Entry.of(term, index, Entry.Kind.RECORDS, TestBatches.of(index).setLong(0, offset));
  }

  /** Leaders of odd terms are node 2, and those of even terms node 3. */
  private Message.Outcome append(
      long term, long previousTerm, long previousIndex, long commitIndex, Entry... entries) {
    return follower.append(
        members.get(term % 2 == 1 ? 1 : 2),
        new Message.Append(
            log.id(), 0, term, previousTerm, previousIndex, commitIndex, false, List.of(entries)));
  }

  @Test
  void aLateOrRepeatedAppendTruncatesNothingAndKeepsLaterMembership() {
    append(2, 0, -1, -1, membership(1, 0), records(1, 1, 0), membership(2, 2), records(2, 3, 1));

    assertThat(append(2, 1, 0, -1, records(1, 1, 0))).isEqualTo(Message.Outcome.MATCHED);
    assertThat(append(1, 1, 0, -1, records(1, 1, 0), records(1, 2, 1)))
        .isEqualTo(Message.Outcome.DEPOSED);
    assertThat(log.lastIndex()).isEqualTo(3);
    assertThat(follower.membershipIndex()).isEqualTo(2);

    sync();
    append(2, 2, 3, 3);
    assertThat(append(2, 1, 0, 3, records(1, 1, 0))).isEqualTo(Message.Outcome.MISMATCHED);
    assertThat(follower.commitIndex()).isEqualTo(log.lastIndex()).isEqualTo(3);
  }

  @Test
  void aTruncationLowersTheSyncedIndexAndTheReplacementsMembershipStaysInForce() {
    append(1, 0, -1, -1, membership(1, 0), records(1, 1, 0), records(1, 2, 1));
    sync();
    assertThat(storage.syncedIndex(log)).isEqualTo(2);

    append(2, 1, 0, 1, membership(2, 1));
    assertThat(log.lastIndex()).isEqualTo(1);
    assertThat(storage.syncedIndex(log)).isZero();
    assertThat(follower.commitIndex()).as("only what is synced").isZero();
    assertThat(follower.membershipIndex()).isEqualTo(1);
    assertThat(log.assignedOffset()).isZero();
  }

  @Test
  void aHeartbeatFromTheStartOfTheLogCommitsNothingThatItDidNotMatch() {
    append(1, 0, -1, -1, membership(1, 0));
    sync();
    append(2, 0, -1, 5);
    assertThat(follower.commitIndex()).isEqualTo(-1);
  }

  @Test
  void termVoteAndMembershipComeBackFromTheJournalAfterAPowerCut() throws IOException {
    append(1, 0, -1, -1, membership(1, 0));
    Message.Ballot ballot = new Message.Ballot(5, 1, 0, false);
    assertThat(follower.vote(members.get(1), ballot)).isTrue();
    sync();
    disk.losePower(new Random(1));
    stop();
    disk.restorePower();

    open(false);
    assertThat(follower.term()).isEqualTo(5);
    assertThat(follower.membershipIndex()).isZero();
    assertThat(follower.vote(members.get(2), ballot)).isFalse();
    assertThat(follower.vote(members.get(1), ballot)).isTrue();
  }

  @Test
  void aReplicaThatAbstainsVotesOnlyInLaterTermsEvenAfterARestart() throws IOException {
    follower.abstain(5);
    sync();
    stop();
    open(false);

    assertThat(follower.vote(2, new Message.Ballot(5, 1, 0, false))).isFalse();
    assertThat(append(5, 0, -1, -1, membership(5, 0))).isEqualTo(Message.Outcome.MATCHED);
    assertThat(follower.vote(3, new Message.Ballot(5, 5, 0, false))).isFalse();
    assertThat(follower.vote(3, new Message.Ballot(6, 5, 0, false))).isTrue();
  }

  @Test
  void votesForAnAbandonedElectionDoNotWinALaterOne() {
    follower.campaign();
    Message.Ballot firstBallot = new Message.Ballot(1, 0, 0, false);
    requestVoteOf(new Message.Ballot(0, 0, 0, true)).complete(new Message.VoteReply(0, true, 0));
    CompletableFuture<Message.VoteReply> lateVotes = requestVoteOf(firstBallot);
    follower.stepDown(2);
    follower.campaign();

    lateVotes.complete(new Message.VoteReply(0, true, 1));
    requestVoteOf(new Message.Ballot(2, 0, 0, true)).complete(new Message.VoteReply(0, true, 2));
    CompletableFuture<Message.VoteReply> votes = requestVoteOf(new Message.Ballot(3, 0, 0, false));
    assertThat(follower.isLeader()).isFalse();
    votes.complete(new Message.VoteReply(0, true, 3));
    runUntil(follower::isLeader);
    assertThat(log.termAt(0)).isEqualTo(3);
  }

  @Test
  void aLeaderCommitsAnEarlierTermsEntryOnlyWithOneOfItsOwn() {
    append(1, 0, -1, -1, membership(1, 0), records(1, 1, 0));
    follower.takeOver(members.get(1), new Message.TakeOver(log.id(), 1, 1));
    requestVoteOf(new Message.Ballot(2, 1, 1, false)).complete(new Message.VoteReply(0, true, 2));
    runUntil(follower::isLeader);
    sync();

    follower.matched(members.get(2), 1);
    follower.updateCommit();
    assertThat(follower.commitIndex()).isEqualTo(-1);
    follower.matched(members.get(2), 2);
    follower.updateCommit();
    assertThat(follower.commitIndex()).isEqualTo(2);
  }

  private CompletableFuture<Message.VoteReply> requestVoteOf(Message.Ballot ballot) {
    runUntil(() -> ballots.containsKey(ballot));
    return ballots.get(ballot);
  }
}
