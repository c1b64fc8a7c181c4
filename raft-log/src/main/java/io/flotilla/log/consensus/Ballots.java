package io.flotilla.log.consensus;

import io.flotilla.log.message.Message;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.RaftRpcReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.TermIndexProto;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.impl.InlineDivision;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** Translates the requests of Ratis's elections, on their threads, for a replica to send. */
record Ballots(Map<Integer, RaftPeerId> peerIds, Consensus.Driver driver)
    implements InlineDivision.Driver {
  @Override
  public CompletableFuture<RequestVoteReplyProto> requestVote(RequestVoteRequestProto request) {
    ByteString voterId = request.getServerRequest().getReplyId();
    int voter =
        peerIds.entrySet().stream()
            .filter(peer -> peer.getValue().toByteString().equals(voterId))
            .findAny()
            .orElseThrow()
            .getKey();
    TermIndexProto last = request.getCandidateLastEntry();
    Message.Ballot ballot =
        new Message.Ballot(
            request.getCandidateTerm(), last.getTerm(), last.getIndex(), request.getPreVote());
    return driver
        .requestVote(voter, ballot)
        .thenApply(
            reply ->
                RequestVoteReplyProto.newBuilder()
                    .setServerReply(
                        RaftRpcReplyProto.newBuilder()
                            .setReplyId(voterId)
                            .setSuccess(reply.granted()))
                    .setTerm(reply.term())
                    .build());
  }

  @Override
  public void electionMoved() {
    driver.electionMoved();
  }
}
