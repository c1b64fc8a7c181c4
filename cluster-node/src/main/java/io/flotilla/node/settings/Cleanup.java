package io.flotilla.node.settings;

import io.flotilla.node.settings.Setting.Kind;
import java.util.List;
import java.util.Locale;

/**
 * What {@code cleanup.policy} asks for: that old records go, that superseded ones go, both or
 * neither.
 */
record Cleanup(boolean deletes, boolean compacts) {
  private static final String DELETE = "delete";
  private static final String COMPACT = "compact";

  static final Format<Cleanup> FORMAT =
      new Format<>(
          Kind.LIST,
          "delete, compact, compact,delete or empty",
          text -> String.join(",", wordsOf(text)),
          Cleanup::parse,
          true);

  private static Cleanup parse(String text) {
    List<String> words = wordsOf(text);
    Format.require(List.of(DELETE, COMPACT).containsAll(words));
    return new Cleanup(words.contains(DELETE), words.contains(COMPACT));
  }

  private static List<String> wordsOf(String text) {
    return Text.items(text.toLowerCase(Locale.ROOT)).stream().distinct().toList();
  }
}
