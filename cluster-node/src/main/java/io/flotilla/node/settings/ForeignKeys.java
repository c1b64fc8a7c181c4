package io.flotilla.node.settings;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Judges the keys that are not node settings: most are harmless, and a few must stop the start. */
final class ForeignKeys {
  /**
   * A Kafka setting that would be unsafe or misleading to ignore.
   *
   * @param harmless the values that ask for what Flotilla does anyway
   */
  record Demand(String key, List<String> harmless, String reason) {
    private boolean isMetBy(String value) {
      String compact = String.join(",", Text.items(value));
      return compact.isEmpty() || harmless.stream().anyMatch(compact::equalsIgnoreCase);
    }
  }

  static final List<Demand> DEMANDS =
      List.of(
          new Demand("authorizer.class.name", List.of(), "Flotilla has no access control"),
          new Demand(
              "security.inter.broker.protocol",
              List.of("PLAINTEXT"),
              "Flotilla has no TLS or SASL"),
          new Demand("create.topic.policy.class.name", List.of(), "Flotilla loads no plug-ins"),
          new Demand("alter.config.policy.class.name", List.of(), "Flotilla loads no plug-ins"),
          new Demand(
              "process.roles",
              List.of("broker", "broker,controller", "controller,broker"),
              "every node serves clients"),
          new Demand("delete.topic.enable", List.of("true"), "a topic can always be deleted"),
          new Demand("log.cleaner.enable", List.of("true"), "compaction cannot be turned off"),
          new Demand("cordoned.log.dirs", List.of(), "every directory takes new replicas"),
          new Demand(
              "unclean.leader.election.enable", List.of("false"), TopicSettings.NO_UNCLEAN_LEADER),
          new Demand("remote.log.storage.system.enable", List.of("false"), TopicSettings.NO_TIERS));

  private static final Set<String> OWN =
      Stream.concat(
              NodeSettings.ALL.stream().map(Setting::name), NodeSettings.ALIASES.keySet().stream())
          .collect(toUnmodifiableSet());

  private ForeignKeys() {}

  /** Returns the keys to ignore, in order. */
  static List<String> check(Given given) {
    for (Demand demand : DEMANDS) {
      Optional<String> value = given.text(demand.key());
      if (value.isPresent() && !demand.isMetBy(value.get())) {
        throw new SettingsException(
            "%s is %s, but %s: remove the setting."
                .formatted(demand.key(), Text.quote(value.get()), demand.reason()));
      }
    }
    List<String> ignored = new ArrayList<>();
    for (String key : new TreeSet<>(given.keys())) {
      if (!OWN.contains(key)) {
        refuseIfMistyped(key);
        ignored.add(key);
      }
    }
    return ignored;
  }

  /** Ignoring {@code min.insync.replica=3} would quietly weaken what the operator asked for. */
  private static void refuseIfMistyped(String key) {
    Optional<String> meant =
        TopicDefaults.ALL.stream()
            .filter(pair -> pair.own().name().equals(key))
            .map(pair -> pair.nodeSettings().get(0).name())
            .findFirst()
            .or(() -> Spelling.meant(key, OWN));
    if (meant.isPresent()) {
      throw new SettingsException(
          "%s is not a node setting: did you mean %s?".formatted(Text.quote(key), meant.get()));
    }
  }
}
