package io.flotilla.node.cluster.decision;

import java.util.UUID;

/** What one node asks of another. */
public sealed interface Call {
  /**
   * Asks the leader of the metadata to decide a command. It answers with a {@link Reply}.
   *
   * @param id the same each time that the command is sent, so that it takes effect once
   */
  record Proposal(UUID id, Command command, boolean validateOnly) implements Call {}

  /**
   * Asks a node to answer, with nothing, once it knows of a change.
   *
   * @param endOffset the node's image is to reach this offset
   * @param firstLogId from this id, the node is to know who leads each log
   * @param logCount how many logs that is; 0 if the change made none
   */
  record CatchUp(long endOffset, long firstLogId, int logCount) implements Call {}
}
