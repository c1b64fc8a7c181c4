package io.flotilla.node.metadata;

import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One change to the metadata. It was checked when it was decided, so applying it cannot fail. */
public sealed interface Event {
  /** A node started for the first time, or with other addresses. */
  record NodeRegistered(Registration registration) implements Event {}

  /** A topic came to be, with its first partitions. */
  record TopicCreated(Topic topic) implements Event {}

  /** A topic got more partitions, which follow those that it had. */
  record PartitionsAdded(UUID topicId, List<Partition> partitions) implements Event {}

  /** A topic's own settings are now exactly these. */
  record SettingsReplaced(UUID topicId, Map<String, String> settings) implements Event {}

  /** A topic is gone, with all of its logs. */
  record TopicDeleted(UUID topicId) implements Event {}

  /** Every producer id below this one now belongs to some node. */
  record ProducerIdsReserved(long nextProducerId) implements Event {}

  /** A command took effect. If it comes again it gets this answer, and changes nothing. */
  record CommandCompleted(UUID commandId, TopicSummary outcome) implements Event {}
}
