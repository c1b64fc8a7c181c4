package io.flotilla.node.cluster.core;

import io.flotilla.node.metadata.Entry;
import io.flotilla.node.metadata.Event;
import io.flotilla.node.metadata.MetadataImage;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;

/** The step from one published image to the next, as replay builds it. */
final class Advance {
  private final MetadataImage from;
  private final Set<UUID> changedTopics = new LinkedHashSet<>();
  private MetadataImage to;

  private Advance(MetadataImage from) {
    this.from = from;
    this.to = from;
  }

  static Advance startingAt(MetadataImage from) {
    return new Advance(from);
  }

  MetadataImage from() {
    return from;
  }

  MetadataImage to() {
    return to;
  }

  /** Holds every topic that differs between the two images, and perhaps others. */
  Set<UUID> changedTopics() {
    return Collections.unmodifiableSet(changedTopics);
  }

  /** Takes the entry that follows the image. */
  void apply(Entry entry) {
    to = to.apply(entry);
    for (Event event : entry.events()) {
      if (event instanceof Event.OfTopic change) {
        changedTopics.add(change.topicId());
      }
    }
  }

  /** Takes a snapshot from further on. Any topic may have changed in the entries between. */
  void skipTo(Entry snapshot) {
    to = MetadataImage.emptyAt(snapshot.intendedOffset()).apply(snapshot);
    from.topics().forEach(topic -> changedTopics.add(topic.id()));
    to.topics().forEach(topic -> changedTopics.add(topic.id()));
  }
}
