package io.flotilla.node.metadata;

import java.util.Optional;
import java.util.regex.Pattern;

/** Kafka's rules for the name of a topic. */
public final class TopicNames {
  /** The internal topic that holds consumer groups and their offsets. */
  public static final String OFFSETS = "__consumer_offsets";

  private static final int MAX_LENGTH = 249;
  private static final Pattern LEGAL = Pattern.compile("[a-zA-Z0-9._-]+");

  private TopicNames() {}

  /** Whether the topic of this name is the cluster's own, which clients may only read. */
  public static boolean isInternal(String name) {
    return name.equals(OFFSETS);
  }

  /** A sentence that says why no topic can have this name, unless one can. */
  public static Optional<String> problemWith(String name) {
    if (name.isEmpty()) {
      return Optional.of("A topic name cannot be empty.");
    }
    if (name.length() > MAX_LENGTH) {
      return Optional.of(
          "A topic name has at most " + MAX_LENGTH + " characters, not " + name.length() + ".");
    }
    if (name.equals(".") || name.equals("..")) {
      return Optional.of("A topic cannot be named '.' or '..'.");
    }
    if (!LEGAL.matcher(name).matches()) {
      return Optional.of(
          "Topic name '" + name + "' may hold only ASCII letters, digits, '.', '_' and '-'.");
    }
    return Optional.empty();
  }

  /** Metric names do not tell '.' from '_', so no two topics may share this form of their name. */
  static String collisionKey(String name) {
    return name.replace('.', '_');
  }
}
