package io.flotilla.node.groups.consumer;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.flotilla.node.groups.ConsumerMember;
import io.flotilla.node.groups.ConsumerMember.Subscription;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out what each member of one group is to own, from the subscriptions and the topics. */
final class Targets {
  /** A static member keeps its place in this order over a restart, and so its range. */
  private static final Comparator<ConsumerMember> ORDER =
      comparing(member -> requireNonNullElse(member.identity().instanceId(), member.id()));

  private final Map<String, Matches> patterns = new HashMap<>();
  private Map<Subscription, Map<UUID, Integer>> resolved = Map.of();
  private long imageOffset = -1;

  /** The assignor that most members ask for. */
  static String assignorOf(List<ConsumerMember> members) {
    Map<String, Long> votes =
        members.stream()
            .flatMap(member -> Stream.ofNullable(member.subscription().assignor()))
            .collect(groupingBy(name -> name, TreeMap::new, counting()));
    return votes.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(Assignor.DEFAULT);
  }

  /** Whether topics may have come, gone or grown since the last assignment. */
  boolean areOlderThan(MetadataImage image) {
    return imageOffset != image.endOffset();
  }

  /** The members whose targets change, with the new ones. */
  List<ConsumerMember> reassign(List<ConsumerMember> members, MetadataImage image) {
    Map<Subscription, Map<UUID, Integer>> known = areOlderThan(image) ? Map.of() : resolved;
    resolved = new HashMap<>();
    imageOffset = image.endOffset();
    List<ConsumerMember> ordered = members.stream().sorted(ORDER).toList();
    List<Assignor.Subscriber> subscribers = new ArrayList<>();
    for (ConsumerMember member : ordered) {
      Map<UUID, Integer> topics =
          resolved.computeIfAbsent(
              member.subscription(),
              it -> known.containsKey(it) ? known.get(it) : topicsOf(it, image, true));
      subscribers.add(new Assignor.Subscriber(topics, member.target()));
    }
    patterns
        .keySet()
        .retainAll(resolved.keySet().stream().map(Subscription::pattern).collect(toSet()));
    List<Set<PartitionId>> targets =
        requireNonNull(Assignor.BY_NAME.get(assignorOf(members))).assign(subscribers);
    return IntStream.range(0, ordered.size())
        .filter(i -> !ordered.get(i).target().equals(targets.get(i)))
        .mapToObj(i -> ordered.get(i).withTarget(targets.get(i)))
        .toList();
  }

  /** How many more partitions the group would have to assign with this subscription. */
  long partitionsAddedBy(Subscription subscription, MetadataImage image) {
    if (resolved.containsKey(subscription)) {
      return 0;
    }
    Map<UUID, Integer> added = topicsOf(subscription, image, false);
    resolved.values().forEach(topics -> added.keySet().removeAll(topics.keySet()));
    return added.values().stream().mapToLong(Integer::longValue).sum();
  }

  /**
   * The partition count of each topic that exists and is wanted. Only a member's pattern is
   * remembered.
   */
  Map<UUID, Integer> topicsOf(Subscription subscription, MetadataImage image, boolean ofMember) {
    Stream<Topic> topics =
        subscription.topics().stream().flatMap(it -> Stream.ofNullable(image.topic(it)));
    String pattern = subscription.pattern();
    if (!pattern.isEmpty()) {
      Matches matches =
          ofMember
              ? patterns.computeIfAbsent(pattern, Matches::new)
              : patterns.getOrDefault(pattern, new Matches(pattern));
      topics = Stream.concat(topics, matches.in(image));
    }
    return topics.collect(
        toMap(Topic::id, topic -> topic.partitions().size(), (same, twice) -> same, HashMap::new));
  }
}
