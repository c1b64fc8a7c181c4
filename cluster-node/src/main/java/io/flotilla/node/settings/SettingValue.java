package io.flotilla.node.settings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The value that is in effect for a setting, and where it comes from.
 *
 * @param value null if the setting is unset and no value follows from the others
 * @param synonyms each place that gives the setting a value, the strongest first
 */
public record SettingValue(
    Setting<?> setting, @Nullable String value, Source source, List<Synonym> synonyms) {
  public enum Source {
    TOPIC,
    NODE,
    DEFAULT
  }

  /** A value under the name that it has at its source. */
  public record Synonym(String name, @Nullable String value, Source source) {}

  public SettingValue {
    synonyms = List.copyOf(synonyms);
  }

  static SettingValue strongestOf(Setting<?> setting, List<Synonym> synonyms) {
    return new SettingValue(setting, synonyms.get(0).value(), synonyms.get(0).source(), synonyms);
  }

  public String name() {
    return setting.name();
  }
}
