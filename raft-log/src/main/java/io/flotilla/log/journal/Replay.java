package io.flotilla.log.journal;

import java.io.IOException;

/** Gets each stored change in turn, and retains whatever bytes it wants to keep. */
@FunctionalInterface
public interface Replay {
  void accept(Change change) throws IOException;
}
