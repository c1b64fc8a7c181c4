package io.flotilla.chaos.cluster;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;

/** Clears away what a run has made. */
public final class Folders {
  private Folders() {}

  /** Deletes a file, or a folder with all that it holds, if it exists. It follows no link. */
  public static void delete(Path path) {
    try {
      Utils.delete(path.toFile());
    } catch (IOException e) {
      throw new ChaosException("Cannot delete " + path + " (" + e + ").", e);
    }
  }
}
