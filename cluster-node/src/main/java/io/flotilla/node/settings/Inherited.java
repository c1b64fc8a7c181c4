package io.flotilla.node.settings;

import io.flotilla.node.settings.SettingValue.Source;
import io.flotilla.node.settings.SettingValue.Synonym;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topic setting, paired with the node settings that stand in where a topic has no value.
 *
 * @param finer node settings in finer units, which overrule the base; the strongest first
 * @param base the node setting that has the default
 */
record Inherited<T>(Setting<Optional<T>> own, List<Setting<Optional<T>>> finer, Setting<T> base) {
  /** A topic setting that takes the same values as its node setting. */
  static <T> Inherited<T> from(Setting<T> base, String name) {
    return new Inherited<>(
        Setting.optional(name, base.format(), base.defaultInWords(), base.documentation()),
        List.of(),
        base);
  }

  /** The node settings, the strongest first. */
  List<Setting<?>> nodeSettings() {
    return Stream.<Setting<?>>concat(finer.stream(), Stream.of(base)).toList();
  }

  T valueFor(Settings node, Map<String, String> overrides) {
    Optional<T> value = own.read(overrides.get(own.name()));
    for (Setting<Optional<T>> setting : finer) {
      value = value.or(() -> node.get(setting));
    }
    return value.orElse(node.get(base));
  }

  SettingValue describe(
      Settings node, Map<String, String> overrides, @Nullable String baseDefaultText) {
    List<Synonym> synonyms = new ArrayList<>();
    if (overrides.containsKey(own.name())) {
      synonyms.add(new Synonym(own.name(), overrides.get(own.name()), Source.TOPIC));
    }
    finer.forEach(setting -> node.givenValue(setting).ifPresent(synonyms::add));
    synonyms.addAll(node.synonyms(base, baseDefaultText));
    Synonym strongest = synonyms.get(0);
    // A synonym keeps its own unit, but the value is in the topic's.
    String value = finer.isEmpty() ? strongest.value() : String.valueOf(valueFor(node, overrides));
    return new SettingValue(own, value, strongest.source(), synonyms);
  }
}
