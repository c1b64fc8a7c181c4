package io.flotilla.log.replica;

import io.flotilla.log.Restoration;
import io.flotilla.log.entry.EntryId;
import io.flotilla.log.journal.Health;
import io.flotilla.log.message.Message;
import io.flotilla.log.store.StoredLog;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the promises of a replica that has lost the record of them, until a leader has refilled it.
 * It surveys the other members for {@link Bounds}, and then behaves as though it had promised that
 * much: it follows no earlier leader, and votes for no shorter log. It does not stand for election.
 */
final class Refill {

  private static final Duration SURVEY_INTERVAL = Duration.ofMillis(200);

  private final Context context;
  private final Replica replica;
  private final StoredLog log;
  private @Nullable Bounds bounds;
  private boolean surveying;
  private boolean reportedBeyondRepair;

  Refill(Context context, Replica replica) {
    this.context = context;
    this.replica = replica;
    this.log = replica.log();
  }

  /** A replica that is only in doubt about an entry still knows its term. */
  boolean mayFollow() {
    return bounds != null || !log.health().forgetful();
  }

  boolean mayVoteFor(Message.Ballot ballot) {
    return log.health().keepsItsPromises()
        || (mayFollow() && !new EntryId(ballot.lastTerm(), ballot.lastIndex()).isBefore(goal()));
  }

  Message.Standing standing(long id) {
    return new Message.Standing(id, log.term(), log.lastEntry(), log.health().forgetful());
  }

  /** Ends the refill if the log has got far enough. The journal keeps that behind the entries. */
  void endIfDone() {
    Health health = log.health();
    if (!health.keepsItsPromises() && mayFollow() && !log.lastEntry().isBefore(goal())) {
      replica.storage().diagnose(log, health.refilled());
      if (health.forgetful()) {
        context.tally().restored(log.id(), Restoration.REFILLED);
      }
    }
  }

  /**
   * For a replica with no leader. It asks again for as long as it has none, since the log that set
   * the bounds may have lost its unsynced end since.
   */
  void surveyIfDue() {
    if (surveying || log.health().keepsItsPromises()) {
      return;
    }
    List<Peer> others = context.peers().among(log.members());
    if (others.size() < log.members().size() - 1) {
      return;
    }
    surveying = true;
    List<CompletableFuture<Message.Reply>> replies = others.stream().map(this::ask).toList();
    CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .whenCompleteAsync(
            (all, failure) -> {
              if (failure == null && !replica.handle().isClosed()) {
                conclude(replies.stream().map(CompletableFuture::join));
              }
              context.loop().schedule(SURVEY_INTERVAL, this::allowNextSurvey);
            },
            context.loop());
  }

  private CompletableFuture<Message.Reply> ask(Peer peer) {
    return peer.session()
        .ask(id -> new Message.Survey(id, log.id()), context.config().electionTimeout());
  }

  private void conclude(Stream<Message.Reply> replies) {
    List<Message.Standing> members =
        Stream.concat(replies.map(Message.Standing.class::cast), Stream.of(standing(0))).toList();
    if (log.health().keepsItsPromises() || members.stream().anyMatch(member -> member.term() < 0)) {
      return;
    }
    Optional<Bounds> found = Bounds.of(members);
    if (found.isPresent()) {
      // What it has done since the first survey, it remembers.
      if (!mayFollow()) {
        if (!context.homes().claim(log.id(), replica.storage())) {
          return;
        }
        replica.abstain(found.get().term());
      }
      bounds = found.get();
      endIfDone();
    } else if (!reportedBeyondRepair) {
      reportedBeyondRepair = true;
      context
          .listener()
          .beyondRepair(
              log.id(),
              members.size() == 1
                  ? "its only replica has lost records"
                  : "a majority of its replicas have lost records");
    }
  }

  private void allowNextSurvey() {
    surveying = false;
    context.agenda().soon(replica);
  }

  private EntryId goal() {
    return bounds == null ? log.health().doubted() : bounds.lastEntry();
  }
}
