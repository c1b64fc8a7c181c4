package io.flotilla.node.settings;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The definition of one setting.
 *
 * @param <T> the type of its value; an {@link Optional} if it may be unset
 */
public final class Setting<T> {
  /** The shape of a value, as Kafka's admin clients report it. */
  public enum Kind {
    BOOLEAN,
    STRING,
    INT,
    LONG,
    DOUBLE,
    LIST
  }

  private final String name;
  private final Format<T> format;
  private final @Nullable String defaultText;
  private final T defaultValue;
  private final String defaultInWords;
  private final String documentation;

  private Setting(
      String name,
      Format<T> format,
      @Nullable String defaultText,
      T defaultValue,
      String defaultInWords,
      String documentation) {
    this.name = name;
    this.format = format;
    this.defaultText = defaultText;
    this.defaultValue = defaultValue;
    this.defaultInWords = defaultInWords;
    this.documentation = documentation;
  }

  static <T> Setting<T> of(String name, Format<T> format, Object byDefault, String documentation) {
    String text = byDefault.toString();
    return new Setting<>(
        name, format, text, format.parse(name, text), "`" + text + "`", documentation);
  }

  static <T> Setting<Optional<T>> optional(
      String name, Format<T> format, String whenUnset, String documentation) {
    return new Setting<>(
        name, format.map(Optional::of), null, Optional.empty(), whenUnset, documentation);
  }

  /** For a default that depends on the machine. */
  Setting<T> withDefaultInWords(String words) {
    return new Setting<>(name, format, defaultText, defaultValue, words, documentation);
  }

  public String name() {
    return name;
  }

  public Kind kind() {
    return format.kind();
  }

  public String documentation() {
    return documentation;
  }

  /** The default as it would be written in a file, or null if the setting is unset by default. */
  public @Nullable String defaultText() {
    return defaultText;
  }

  String defaultInWords() {
    return defaultInWords;
  }

  Format<T> format() {
    return format;
  }

  String accepts() {
    return format.accepts();
  }

  /** The value that the text stands for, or the default if there is no text. */
  T read(@Nullable String text) {
    return text == null ? defaultValue : format.parse(name, text);
  }

  /** Checks the text, and returns it as clients expect to read it back. */
  String canonical(String text) {
    return format.canonical(name, text);
  }

  @Override
  public String toString() {
    return name;
  }
}
