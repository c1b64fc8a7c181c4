package io.flotilla.chaos.history;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Whose client library the producers and consumers of a run use. */
public enum ClientChoice {
  KAFKA,
  FLOTILLA,

  /** Side by side: each process uses the library that its neighbours do not. */
  BOTH;

  /** The name in a history and on the command line. */
  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
