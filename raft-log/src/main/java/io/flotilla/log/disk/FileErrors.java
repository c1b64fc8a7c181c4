package io.flotilla.log.disk;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/**
 * Words for what went wrong with a file. The JDK's exceptions often have only a path for a message.
 */
public final class FileErrors {
  private FileErrors() {}

  public static String describe(Throwable e) {
    if (e instanceof FileAlreadyExistsException) {
      return e.getMessage() + " is a file, not a directory";
    } else if (e instanceof AccessDeniedException) {
      return "permission is denied for " + e.getMessage();
    } else if (e instanceof NoSuchFileException) {
      return e.getMessage() + " cannot be found or created";
    }
    return Objects.requireNonNullElse(e.getMessage(), e.toString());
  }
}
