package io.flotilla.node.groups.consumer;

import static java.util.Objects.requireNonNull;

import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The topics that one pattern matches. Each topic is tested once, when it first appears. */
final class Matches {
  private final String pattern;
  private final Set<UUID> topicIds = new HashSet<>();

  /** Log ids only rise, so a topic whose first one is below this has been tested. */
  private long nextLogId;

  Matches(String pattern) {
    this.pattern = pattern;
  }

  /** No pattern finds an internal topic. */
  Stream<Topic> in(MetadataImage image) {
    if (nextLogId < image.nextLogId()) {
      Predicate<String> matches = TopicPattern.compile(pattern);
      image.topics().stream()
          .filter(topic -> topic.firstLogId() >= nextLogId)
          .filter(topic -> !topic.isInternal() && matches.test(topic.name()))
          .forEach(topic -> topicIds.add(topic.id()));
      nextLogId = image.nextLogId();
    }
    topicIds.removeIf(id -> image.topic(id) == null);
    return topicIds.stream().map(id -> requireNonNull(image.topic(id)));
  }
}
