package io.flotilla.node.groups.classic;

import io.flotilla.node.groups.ClassicMember;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which of the members' protocols a classic group can use. */
final class Protocols {
  private Protocols() {}

  /** The names that every member lists, in the order of the first member. */
  static Set<String> common(List<ClassicMember> members) {
    Set<String> common = namesOf(members.get(0));
    members.forEach(member -> common.retainAll(namesOf(member)));
    return common;
  }

  /** Each member votes for its favourite among the common ones. */
  static String elect(List<ClassicMember> members) {
    Map<String, Integer> votes = new LinkedHashMap<>();
    common(members).forEach(name -> votes.put(name, 0));
    for (ClassicMember member : members) {
      String favourite =
          namesOf(member).stream().filter(votes::containsKey).findFirst().orElseThrow();
      votes.merge(favourite, 1, Integer::sum);
    }
    return Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** The topics of a consumer, under any of its protocols. Empty if one cannot be read. */
  static Optional<Set<String>> topicsOf(ClassicMember member) {
    Set<String> topics = new HashSet<>();
    for (ClassicMember.Protocol protocol : member.protocols()) {
      Optional<Set<String>> named = ConsumerBytes.topicsIn(protocol.metadata());
      if (named.isEmpty()) {
        return named;
      }
      topics.addAll(named.get());
    }
    return Optional.of(topics);
  }

  static Set<String> namesOf(ClassicMember member) {
    Set<String> names = new LinkedHashSet<>();
    member.protocols().forEach(protocol -> names.add(protocol.name()));
    return names;
  }
}
