package io.flotilla.log.replica;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.HostConfig;
import io.flotilla.log.HostListener;
import io.flotilla.log.HostStatistics;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.log.RecordFormat;
import io.flotilla.log.ReplicaStatus;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.consensus.RaftGroups;
import io.flotilla.log.entry.EntryId;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.message.Message;
import io.flotilla.log.peer.Calls;
import io.flotilla.log.peer.Session;
import io.flotilla.log.store.Homes;
import io.flotilla.log.store.Storage;
import io.flotilla.log.store.StoredLog;
import io.flotilla.log.store.Volumes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All the replicas of a host, and the routing of its peers' messages to them. It belongs to the
 * host's event loop, except where a method says otherwise.
 */
public final class Replicas implements Session.Handler {
  private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);

  private final Context context;
  private final Volumes volumes;
  private final RaftGroups groups;
  private final Map<LogId, Replica> replicas = new ConcurrentHashMap<>();
  private final Calls calls;

  public Replicas(
      HostConfig config,
      InstantSource clock,
      RecordFormat records,
      HostLoop loop,
      Volumes volumes,
      Homes homes,
      Executor readers,
      HostListener listener) {
    Peers peers = new Peers();
    Agenda agenda = new Agenda(loop);
    this.context =
        new Context(
            config,
            clock,
            loop,
            homes,
            peers,
            new Leaderships(config.nodeId(), peers, listener),
            agenda,
            new Elections(agenda),
            readers,
            new Worker("flotilla-repair", loop),
            new Compactor(config, records, loop),
            new Tally(listener),
            listener);
    this.volumes = volumes;
    this.groups = new RaftGroups(config.nodeId(), config.directories().get(0), loop);
    this.calls = new Calls(config.nodeId(), loop, listener);
  }

  /** Starts a replica for each stored log. */
  public void start() {
    volumes.whenOffline(this::closeAllIn);

    volumes.online().forEach(storage -> storage.logs().forEach(log -> start(storage, log)));
    Upkeep.start(context, volumes, replicas.values());
  }

  /** Throws a {@code LogException} if the replica may be in a directory that has failed. */
  public ReplicatedLog create(LogId id, List<Integer> members, boolean placedElsewhere) {
    Replica replica = replicas.get(id);
    if (replica == null) {
      boolean existedBefore = placedElsewhere || context.homes().wasLost(id);
      Storage storage = context.homes().choose(id, existedBefore);
      replica = start(storage, storage.create(id, members, existedBefore));
    }
    return replica.handle();
  }

  private Replica start(Storage storage, StoredLog log) {
    Replica replica = new Replica(context, storage, log, groups);
    replicas.put(log.id(), replica);
    return replica;
  }

  public CompletableFuture<Void> delete(LogId id) {
    Replica replica = replicas.remove(id);
    if (replica != null) {
      replica.close(Leadership.UNKNOWN);
    }
    context.leaderships().forget(id);
    context.homes().deleted(id);
    return replica == null
        ? CompletableFuture.completedFuture(null)
        : replica.storage().delete(replica.log());
  }

  private void closeAllIn(Storage failed) {
    Set<LogId> ids = failed.logs().stream().map(StoredLog::id).collect(Collectors.toSet());
    ids.forEach(this::close);
    context.homes().lost(ids);
    context.listener().directoryFailed(failed.path(), ids);
  }

  private void close(LogId id) {
    Replica replica = requireNonNull(replicas.remove(id));
    replica.close(Leadership.vacant(Math.toIntExact(replica.log().term())));
  }

  /** For any thread that may wait for the disks. */
  public List<DirectoryStatus> directories() {
    return volumes.describe(
        storage ->
            replicas.values().stream()
                .filter(replica -> replica.storage().equals(storage))
                .map(Replica::log)
                .collect(Collectors.toMap(StoredLog::id, log -> log.segments().reader().bytes())));
  }

  /** For any thread. */
  public HostStatistics statistics() {
    return context
        .tally()
        .statistics(
            volumes.online().stream().collect(Collectors.toMap(Storage::path, Storage::syncs)));
  }

  public Map<LogId, ReplicaStatus> statuses() {
    Map<LogId, ReplicaStatus> statuses = new HashMap<>();
    replicas.forEach((id, replica) -> statuses.put(id, replica.status()));
    return statuses;
  }

  /** For any thread. */
  public @Nullable ReplicatedLog find(LogId id) {
    Replica replica = replicas.get(id);
    return replica == null ? null : replica.handle();
  }

  /** For any thread. */
  public Set<LogId> ids() {
    return Set.copyOf(replicas.keySet());
  }

  /** For any thread. */
  public Leadership leadership(LogId id) {
    return context.leaderships().of(id);
  }

  /** For any thread. */
  public Stream<Member> peers() {
    return context.peers().members();
  }

  public void call(int nodeId, byte[] request, Duration timeout, CompletableFuture<byte[]> result) {
    Peer peer = context.peers().of(nodeId);
    calls.call(nodeId, peer == null ? null : peer.session(), request, timeout, result);
  }

  /** Gives up all leadership that a follower can take, and seeks no more. */
  public void retire(Duration timeout, CompletableFuture<Void> done) {
    context.elections().retire();
    context.loop().schedule(timeout, () -> done.complete(null));
    new Retirement(context, replicas.values(), done).start();
  }

  /** Lets each replica with work do it. */
  public void takeTurns() {
    context.agenda().run();
  }

  public void close() {
    ids().forEach(this::close);
  }

  /** For any thread, once the loop has stopped. */
  public void shutDown() {
    context.repairs().shutDown();
    context.compactor().shutDown();
  }

  @Override
  public void opened(Session session) {
    Peer peer = new Peer(session, context.agenda());
    context.peers().add(peer);
    context.leaderships().tellNewcomer(session);
    peerChanged(peer, true);
  }

  @Override
  public void closed(Session session) {
    Peer peer = peerOf(session);
    context.peers().remove(session.nodeId());
    context.leaderships().nodeLost(session.nodeId());
    peerChanged(peer, false);
  }

  private void peerChanged(Peer peer, boolean reachable) {
    LOG.info("Node {} is {}", peer.nodeId(), reachable ? "connected" : "disconnected");
    for (Replica replica : replicas.values()) {
      if (replica.log().members().contains(peer.nodeId())) {
        replica.onPeerChanged(peer, reachable);
      }
    }
    context.listener().reachabilityChanged(peer.nodeId(), reachable);
  }

  @Override
  public void received(Session session, Message message) {
    Peer from = peerOf(session);
    if (message instanceof Message.Append append) {
      sharedWith(from, append.log())
          .ifPresentOrElse(
              replica -> replica.onAppend(from, append),
              () ->
                  session.send(
                      new Message.Appended(
                          append.log(),
                          append.id(),
                          append.payloadBytes(),
                          Message.Outcome.ABSENT,
                          0,
                          -1,
                          -1)));
    } else if (message instanceof Message.Appended reply) {
      from.release(reply.payloadBytes());
      sharedWith(from, reply.log()).ifPresent(replica -> replica.onAppended(from, reply));
    } else if (message instanceof Message.VoteRequest request) {
      sharedWith(from, request.log())
          .ifPresentOrElse(
              replica -> replica.onVoteRequest(from, request),
              () -> session.send(new Message.VoteReply(request.id(), false, 0)));
    } else if (message instanceof Message.Announce news) {
      context.leaderships().learn(news.log(), news.leadership(), from.nodeId());
      sharedWith(from, news.log())
          .ifPresent(replica -> replica.onAnnounce(from, news.leadership()));
    } else if (message instanceof Message.LaterTerm news) {
      sharedWith(from, news.log()).ifPresent(replica -> replica.onTerm(news.term()));
    } else if (message instanceof Message.TakeOver request) {
      sharedWith(from, request.log()).ifPresent(replica -> replica.onTakeOver(from, request));
    } else if (message instanceof Message.Call call) {
      calls.answer(session, call);
    } else {
      receivedAboutRepair(from, message);
    }
  }

  private void receivedAboutRepair(Peer from, Message message) {
    if (message instanceof Message.Withdraw news) {
      sharedWith(from, news.log()).ifPresent(replica -> replica.onWithdraw(from));
    } else if (message instanceof Message.Survey survey) {
      from.session()
          .send(
              sharedWith(from, survey.log())
                  .map(replica -> replica.onSurvey(survey))
                  .orElse(new Message.Standing(survey.id(), -1, EntryId.NONE, true)));
    } else if (message instanceof Message.CopyRequest request) {
      sharedWith(from, request.log())
          .ifPresentOrElse(
              replica -> Copying.answer(context, replica, from, request),
              () ->
                  from.session()
                      .send(new Message.Copies(request.id(), request.fromIndex(), -1, List.of())));
    } else if (message instanceof Message.Offer offer) {
      sharedWith(from, offer.log()).ifPresent(replica -> replica.rebasing().onOffer(from, offer));
    } else if (message instanceof Message.BaseRequest request) {
      ByteBuf state =
          sharedWith(from, request.log())
              .map(replica -> replica.log().base().toBytes())
              .orElse(Unpooled.EMPTY_BUFFER);
      from.session().send(new Message.BaseReply(request.id(), state));
    }
  }

  /** Only a member of a log has a say in it. */
  private Optional<Replica> sharedWith(Peer peer, LogId id) {
    return Optional.ofNullable(replicas.get(id))
        .filter(replica -> replica.log().members().contains(peer.nodeId()));
  }

  private Peer peerOf(Session session) {
    return requireNonNull(context.peers().of(session.nodeId()));
  }
}
