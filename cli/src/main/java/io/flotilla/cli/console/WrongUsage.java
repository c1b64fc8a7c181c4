package io.flotilla.cli.console;

import org.jspecify.annotations.Nullable;

/** Ends a command with status 2. The message has no full stop: a pointer to the help follows it. */
public final class WrongUsage extends RuntimeException {
  public WrongUsage(String problem) {
    super(problem);
  }

  /** For an option that may be left out, but may not be zero. */
  public static void unlessPositive(String option, @Nullable Number value) {
    if (value != null && value.longValue() < 1) {
      throw new WrongUsage(option + " must be at least 1");
    }
  }
}
