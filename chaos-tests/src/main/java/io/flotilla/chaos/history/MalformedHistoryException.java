package io.flotilla.chaos.history;

import java.io.IOException;
import java.nio.file.Path;

/** A file is not a whole history. The message is one sentence for the user, with the line. */
public final class MalformedHistoryException extends IOException {
  MalformedHistoryException(Path file, long line, String problem) {
    super(file + ", line " + line + ": " + problem + ".");
  }
}
