package io.flotilla.node.metadata;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.LogId;
import io.flotilla.node.placement.Load;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.pcollections.Empty;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** The topics of an image, with every index that is kept of them. */
record Catalog(
    PSortedMap<String, Topic> byName,
    PMap<UUID, Topic> byId,
    PMap<String, String> namesByCollisionKey,
    PMap<LogId, Partition> byLog,
    Load load,
    long nextLogId) {
  static final Catalog EMPTY =
      new Catalog(
          TreePMap.empty(),
          Empty.map(),
          Empty.map(),
          Empty.map(),
          Load.NONE,
          MetadataImage.LOG_ID.value() + 1);

  /** The log ids of different topics may interleave, and those of deleted ones stay used. */
  static Catalog of(List<Topic> topics, long nextLogId) {
    Catalog catalog = EMPTY;
    for (Topic topic : topics) {
      catalog = catalog.withNextLogId(EMPTY.nextLogId).withTopic(topic);
    }
    return catalog.withNextLogId(nextLogId);
  }

  Catalog withTopic(Topic topic) {
    return put(topic, topic.partitions());
  }

  Catalog withPartitions(UUID topicId, List<Partition> added) {
    Topic topic = existing(topicId);
    List<Partition> all = Stream.concat(topic.partitions().stream(), added.stream()).toList();
    return put(new Topic(topicId, topic.name(), all, topic.settings()), added);
  }

  Catalog withSettings(UUID topicId, Map<String, String> settings) {
    Topic topic = existing(topicId);
    return put(new Topic(topicId, topic.name(), topic.partitions(), settings), List.of());
  }

  Catalog without(UUID topicId) {
    Topic topic = existing(topicId);
    return new Catalog(
        byName.minus(topic.name()),
        byId.minus(topicId),
        namesByCollisionKey.minus(TopicNames.collisionKey(topic.name())),
        byLog.minusAll(topic.partitions().stream().map(Partition::logId).toList()),
        load.minus(nodesOf(topic.partitions())),
        nextLogId);
  }

  private Catalog withNextLogId(long id) {
    return new Catalog(byName, byId, namesByCollisionKey, byLog, load, id);
  }

  private static List<List<Integer>> nodesOf(List<Partition> partitions) {
    return partitions.stream().map(Partition::replicaNodes).toList();
  }

  private Catalog put(Topic topic, List<Partition> added) {
    PMap<LogId, Partition> logs = byLog;
    long next = nextLogId;
    for (Partition partition : added) {
      if (partition.logId().value() < next) {
        throw new IllegalStateException("The metadata uses " + partition.logId() + " twice.");
      }
      logs = logs.plus(partition.logId(), partition);
      next = partition.logId().value() + 1;
    }
    return new Catalog(
        byName.plus(topic.name(), topic),
        byId.plus(topic.id(), topic),
        namesByCollisionKey.plus(TopicNames.collisionKey(topic.name()), topic.name()),
        logs,
        load.plus(nodesOf(added)),
        next);
  }

  private Topic existing(UUID topicId) {
    return requireNonNull(byId.get(topicId), () -> "The metadata has no topic " + topicId + ".");
  }
}
