package io.flotilla.node.metadata;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * A change to the settings of a topic. A setting that is removed falls back to the node's default.
 *
 * @param removeOthers whether to remove every setting that is not in {@code set}
 */
public record SettingsChange(Map<String, String> set, Set<String> removed, boolean removeOthers) {
  public SettingsChange {
    set = Map.copyOf(set);
    removed = Set.copyOf(removed);
  }

  /** Leaves the topic with exactly these settings. */
  public static SettingsChange replaceAll(Map<String, String> settings) {
    return new SettingsChange(settings, Set.of(), true);
  }

  /** Sets some settings, removes some, and leaves the rest. */
  public static SettingsChange update(Map<String, String> set, Set<String> removed) {
    return new SettingsChange(set, removed, false);
  }

  /** The settings that this change leaves a topic with. */
  public Map<String, String> applyTo(Map<String, String> current) {
    Map<String, String> changed = new HashMap<>(removeOthers ? Map.of() : current);
    changed.keySet().removeAll(removed);
    changed.putAll(set);
    return changed;
  }
}
