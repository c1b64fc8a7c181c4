package io.flotilla.node.metadata;

import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One change to the metadata. It was checked when it was decided, so applying it cannot fail. */
public sealed interface Event {
  /** An event that changes one topic. */
  sealed interface OfTopic extends Event {
    UUID topicId();
  }

  /** A node started for the first time, or with other addresses. */
  record NodeRegistered(Registration registration) implements Event {}

  /** A topic came to be, with its first partitions. */
  record TopicCreated(Topic topic) implements OfTopic {
    @Override
    public UUID topicId() {
      return topic.id();
    }
  }

  /** A topic got more partitions, which follow those that it had. */
  record PartitionsAdded(UUID topicId, List<Partition> partitions) implements OfTopic {}

  /** A topic's own settings are now exactly these. */
  record SettingsReplaced(UUID topicId, Map<String, String> settings) implements OfTopic {}

  /** A topic is gone, with all of its logs. */
  record TopicDeleted(UUID topicId) implements OfTopic {}

  /** Every producer id below this one now belongs to some node. */
  record ProducerIdsReserved(long nextProducerId) implements Event {}

  /** A command took effect. If it comes again it gets this answer, and changes nothing. */
  record CommandCompleted(UUID commandId, TopicSummary outcome) implements Event {}

  /**
   * The whole metadata, so that the entries before it are not needed.
   *
   * @param recentCommands the oldest first
   */
  record Snapshot(
      List<Registration> nodes,
      List<Topic> topics,
      long nextLogId,
      long nextProducerId,
      List<CommandCompleted> recentCommands)
      implements Event {}
}
