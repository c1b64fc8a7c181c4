package io.flotilla.node.settings;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The keys that an operator gave, each under its one proper name, before any check of values. */
record Given(Map<String, String> texts) {
  Given {
    texts = Map.copyOf(texts);
  }

  static Given of(Map<String, String> raw) {
    Map<String, String> texts = new HashMap<>();
    Map<String, String> spelledAs = new HashMap<>();
    raw.forEach(
        (key, value) -> {
          String name = properName(key);
          String earlier = texts.put(name, Text.trim(value));
          String earlierKey = spelledAs.put(name, key);
          if (earlier != null && !earlier.equals(Text.trim(value))) {
            throw new SettingsException(
                "%s and %s are the same setting, but their values differ: remove one."
                    .formatted(earlierKey, key));
          }
        });
    return new Given(texts);
  }

  static String properName(String key) {
    String name = Text.trim(key).toLowerCase(Locale.ROOT);
    Setting<?> aliased = NodeSettings.ALIASES.get(name);
    return aliased == null ? name : aliased.name();
  }

  /** These keys, overruled by those of a stronger source. */
  Given under(Given stronger) {
    Map<String, String> merged = new HashMap<>(texts);
    if (stronger.has(NodeSettings.LISTENERS)) {
      // A weaker source's port must not move a stronger one's listener.
      merged.remove(NodeSettings.PORT.name());
    }
    merged.putAll(stronger.texts);
    return new Given(merged);
  }

  <T> T get(Setting<T> setting) {
    return setting.read(texts.get(setting.name()));
  }

  boolean has(Setting<?> setting) {
    return texts.containsKey(setting.name());
  }

  Optional<String> text(String key) {
    return Optional.ofNullable(texts.get(key));
  }

  Set<String> keys() {
    return texts.keySet();
  }
}
