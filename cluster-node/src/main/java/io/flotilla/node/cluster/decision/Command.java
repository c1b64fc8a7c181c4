package io.flotilla.node.cluster.decision;

import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.SettingsChange;
import java.util.List;
import java.util.UUID;

/** A change that someone wants. The names and values of its settings are checked beforehand. */
public sealed interface Command {
  /** Records a node's addresses, unless they are recorded already. */
  record RegisterNode(Registration registration) implements Command {}

  /** Creates a topic with this id. */
  record CreateTopic(UUID topicId, NewTopic topic) implements Command {}

  /** Deletes the topic that has this name. */
  record DeleteTopicByName(String name) implements Command {}

  /** Deletes the topic that has this id. */
  record DeleteTopicById(UUID topicId) implements Command {}

  /** Grows a topic to the total count. With no assignments, the decider places the partitions. */
  record AddPartitions(String name, int totalCount, List<List<Integer>> assignments)
      implements Command {}

  /** Changes a topic's own settings. */
  record AlterSettings(String name, SettingsChange change) implements Command {}

  /** Takes a block of producer ids for one node to give out. */
  record ReserveProducerIds() implements Command {}
}
