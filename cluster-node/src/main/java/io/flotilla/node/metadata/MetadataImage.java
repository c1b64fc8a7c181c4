package io.flotilla.node.metadata;

import static java.util.stream.Collectors.toMap;

import io.flotilla.log.LogId;
import io.flotilla.node.placement.Load;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The metadata up to one offset of its log. It is immutable, and shares its structure with the
 * image before it, so applying an entry costs time in the size of that entry only.
 */
public final class MetadataImage {
  /** The log that holds the metadata. Partitions take the ids after it. */
  public static final LogId LOG_ID = new LogId(0);

  public static final MetadataImage EMPTY = emptyAt(0);

  private final long endOffset;
  private final PSortedMap<Integer, Registration> nodes;
  private final Catalog catalog;
  private final long nextProducerId;
  private final RecentCommands recentCommands;

  private MetadataImage(
      long endOffset,
      PSortedMap<Integer, Registration> nodes,
      Catalog catalog,
      long nextProducerId,
      RecentCommands recentCommands) {
    this.endOffset = endOffset;
    this.nodes = nodes;
    this.catalog = catalog;
    this.nextProducerId = nextProducerId;
    this.recentCommands = recentCommands;
  }

  /** What to apply a snapshot to, for a reader that lacks the entries before this offset. */
  public static MetadataImage emptyAt(long endOffset) {
    return new MetadataImage(endOffset, TreePMap.empty(), Catalog.EMPTY, 0, RecentCommands.NONE);
  }

  /** The image after the entry at {@link #endOffset}. Nothing else changes the metadata. */
  public MetadataImage apply(Entry entry) {
    PSortedMap<Integer, Registration> newNodes = nodes;
    Catalog newCatalog = catalog;
    long newProducerId = nextProducerId;
    RecentCommands newCommands = recentCommands;
    if (entry.intendedOffset() == endOffset) {
      for (Event event : entry.events()) {
        if (event instanceof Event.NodeRegistered registered) {
          newNodes = newNodes.plus(registered.registration().nodeId(), registered.registration());
        } else if (event instanceof Event.TopicCreated created) {
          newCatalog = newCatalog.withTopic(created.topic());
        } else if (event instanceof Event.PartitionsAdded added) {
          newCatalog = newCatalog.withPartitions(added.topicId(), added.partitions());
        } else if (event instanceof Event.SettingsReplaced replaced) {
          newCatalog = newCatalog.withSettings(replaced.topicId(), replaced.settings());
        } else if (event instanceof Event.TopicDeleted deleted) {
          newCatalog = newCatalog.without(deleted.topicId());
        } else if (event instanceof Event.ProducerIdsReserved reserved) {
          newProducerId = reserved.nextProducerId();
        } else if (event instanceof Event.Snapshot snapshot) {
          newNodes =
              TreePMap.from(
                  snapshot.nodes().stream().collect(toMap(Registration::nodeId, node -> node)));
          newCatalog = Catalog.of(snapshot.topics(), snapshot.nextLogId());
          newProducerId = snapshot.nextProducerId();
          newCommands = RecentCommands.of(snapshot.recentCommands());
        } else {
          newCommands = newCommands.plus((Event.CommandCompleted) event);
        }
      }
    }
    return new MetadataImage(endOffset + 1, newNodes, newCatalog, newProducerId, newCommands);
  }

  /** The entry that follows this image, changes nothing, and makes all earlier ones needless. */
  public Entry snapshot() {
    Event all =
        new Event.Snapshot(
            List.copyOf(nodes()),
            List.copyOf(topics()),
            nextLogId(),
            nextProducerId,
            recentCommands.toList());
    return new Entry(endOffset, List.of(all));
  }

  /** The offset of the first entry that this image lacks. */
  public long endOffset() {
    return endOffset;
  }

  /** Every node that has ever registered, live or not, in the order of their ids. */
  public Collection<Registration> nodes() {
    return nodes.values();
  }

  public @Nullable Registration node(int nodeId) {
    return nodes.get(nodeId);
  }

  /** All topics, in the order of their names. */
  public Collection<Topic> topics() {
    return catalog.byName().values();
  }

  /** The topics from this name on, in the order of their names. */
  public Collection<Topic> topicsFrom(String name) {
    return catalog.byName().tailMap(name, true).values();
  }

  public @Nullable Topic topic(String name) {
    return catalog.byName().get(name);
  }

  public @Nullable Topic topic(UUID id) {
    return catalog.byId().get(id);
  }

  /** The partition that a log holds, unless it is deleted or not yet created. */
  public @Nullable Partition partition(LogId id) {
    return catalog.byLog().get(id);
  }

  /**
   * The id that the next partition gets. Every lower one has been used, and is never used again.
   */
  public long nextLogId() {
    return catalog.nextLogId();
  }

  /** The topic whose name differs from this one at most in '.' against '_'. */
  public @Nullable String nameCollidingWith(String name) {
    return catalog.namesByCollisionKey().get(TopicNames.collisionKey(name));
  }

  /** What all partitions put on each node. */
  public Load load() {
    return catalog.load();
  }

  /** The first producer id that no node has reserved. */
  public long nextProducerId() {
    return nextProducerId;
  }

  /** What a recent command came to, if it took effect. */
  public @Nullable TopicSummary outcomeOf(UUID commandId) {
    return recentCommands.outcomes().get(commandId);
  }
}
