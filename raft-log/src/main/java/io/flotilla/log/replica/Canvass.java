package io.flotilla.log.replica;

import io.flotilla.log.LogId;
import io.flotilla.log.consensus.Consensus;
import io.flotilla.log.message.Message;
import io.flotilla.log.store.Storage;
import java.util.concurrent.CompletableFuture;

/** Carries the ballots of a replica's elections to the other members. */
record Canvass(Context context, Storage storage, LogId log, Runnable onMove)
    implements Consensus.Driver {
  private static final Message.VoteReply REFUSAL = new Message.VoteReply(0, false, 0);

  @Override
  public CompletableFuture<Message.VoteReply> requestVote(int voter, Message.Ballot ballot) {
    return context
        .loop()
        .submit(
            reply -> {
              if (ballot.preVote()) {
                ask(voter, ballot, reply);
              } else {
                storage.afterSync(() -> ask(voter, ballot, reply));
              }
            });
  }

  /** A voter that does not answer has refused. */
  private void ask(int voter, Message.Ballot ballot, CompletableFuture<Message.VoteReply> result) {
    context
        .peers()
        .ask(
            voter,
            id -> new Message.VoteRequest(id, log, ballot),
            context.config().electionTimeout().multipliedBy(2))
        .whenComplete(
            (reply, failure) ->
                result.complete(reply instanceof Message.VoteReply vote ? vote : REFUSAL));
  }

  @Override
  public void electionMoved() {
    onMove.run();
  }
}
