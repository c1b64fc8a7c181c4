package io.flotilla.node.settings;

import io.flotilla.node.settings.Setting.Kind;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code log.dirs} as absolute paths, of which none lies in another. */
final class Directories {
  static final Format<List<Path>> FORMAT =
      Format.of(Kind.LIST, "a list of directories, without quotes", Directories::parse);

  private Directories() {}

  private static List<Path> parse(String text) {
    List<Path> directories = new ArrayList<>();
    for (String item : Text.items(text)) {
      Format.require(!item.startsWith("\"") && !item.startsWith("'"));
      Path directory = pathOf(item);
      directories.forEach(earlier -> checkApart(earlier.normalize(), directory.normalize()));
      directories.add(directory);
    }
    Format.require(!directories.isEmpty());
    return List.copyOf(directories);
  }

  private static Path pathOf(String text) {
    try {
      return Path.of(text).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw new SettingsException(
          "log.dirs has "
              + Text.quote(text)
              + ", which has a character that a path cannot have here: check that the locale is UTF-8.",
          e);
    }
  }

  private static void checkApart(Path one, Path other) {
    if (one.equals(other)) {
      throw new SettingsException(
          "log.dirs names %s twice: remove one.".formatted(Text.quote(one.toString())));
    }
    if (one.startsWith(other) || other.startsWith(one)) {
      throw new SettingsException(
          "log.dirs names %s and %s, but one directory cannot lie inside another."
              .formatted(Text.quote(one.toString()), Text.quote(other.toString())));
    }
  }
}
