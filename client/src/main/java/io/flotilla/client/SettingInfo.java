package io.flotilla.client;

import java.util.Optional;

/**
 * A setting with the value that is in effect.
 *
 * @param value empty if it has none
 */
public record SettingInfo(String name, Optional<String> value, Source source) {
  /** Where a value was set. */
  public enum Source {
    DEFAULT,
    NODE,
    TOPIC
  }
}
