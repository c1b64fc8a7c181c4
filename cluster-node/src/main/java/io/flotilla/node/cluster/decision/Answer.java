package io.flotilla.node.cluster.decision;

import io.flotilla.node.cluster.ClusterException.Reason;
import io.flotilla.node.metadata.TopicSummary;

/** What a command came to. */
public sealed interface Answer {
  /** The node's addresses are recorded. */
  record Registered() implements Answer {}

  /** The topic is as the command wanted it. */
  record TopicChanged(TopicSummary topic) implements Answer {}

  /** These producer ids belong to the node that asked. */
  record ProducerIds(long first, int count) implements Answer {}

  /** The command cannot be carried out, and the message says why. */
  record Refused(Reason reason, String message) implements Answer {}

  /** The node could not see the command through. It may yet take effect: send it again. */
  record Undecided() implements Answer {}
}
