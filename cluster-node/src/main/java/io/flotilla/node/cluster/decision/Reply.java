package io.flotilla.node.cluster.decision;

/**
 * The answer to a proposal.
 *
 * @param endOffset an image that has reached this offset agrees with the answer
 */
public record Reply(Answer answer, long endOffset) {
  public static final Reply UNDECIDED = new Reply(new Answer.Undecided(), 0);
}
