package io.flotilla.node.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the key that a mistyped one was meant to be. */
final class Spelling {
  private static final int SHORT_KEY_CHARS = 10;

  private Spelling() {}

  static Optional<String> meant(String typed, Collection<String> keys) {
    String dotted = typed.toLowerCase(Locale.ROOT).replace('_', '.').replace('-', '.');
    return keys.stream()
        .filter(key -> Math.abs(key.length() - dotted.length()) <= allowedSlips(key))
        .filter(key -> slips(dotted, key) <= allowedSlips(key))
        .min(Comparator.comparingInt(key -> slips(dotted, key)));
  }

  private static int allowedSlips(String key) {
    return key.length() < SHORT_KEY_CHARS ? 1 : 2;
  }

  /** The edit distance, where swapping two neighbours is one edit. */
  private static int slips(String a, String b) {
    int[][] distance = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          distance[i][j] = i + j;
          continue;
        }
        int replace = distance[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        int best = Math.min(replace, Math.min(distance[i - 1][j], distance[i][j - 1]) + 1);
        boolean swapped =
            i > 1
                && j > 1
                && a.charAt(i - 1) == b.charAt(j - 2)
                && a.charAt(i - 2) == b.charAt(j - 1);
        distance[i][j] = swapped ? Math.min(best, distance[i - 2][j - 2] + 1) : best;
      }
    }
    return distance[a.length()][b.length()];
  }
}
