package io.flotilla.chaos.run;

import io.flotilla.chaos.cluster.Folders;
import io.flotilla.chaos.cluster.NodeJvm;
import io.flotilla.chaos.fault.ProcessFaults;
import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Workload;
import io.flotilla.chaos.schedule.Suite;
import io.flotilla.node.launch.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * A tiny run before the first of a build, whose only use is to learn which classes a node loads.
 */
final class Rehearsal {
  private static final int RATE = 100;

  private Rehearsal() {}

  /** Leaves nothing in the folder. An interrupt ends it early, and stays set. */
  static void holdIfNeeded(Path runFolder, Consumer<String> commentary) throws IOException {
    NodeJvm jvm = new NodeJvm();
    if (jvm.hasArchive()) {
      return;
    }
    commentary.accept("Archiving the classes of this build, so that nodes start quickly.");
    Path folder = Files.createDirectory(runFolder.resolve("rehearsal"));
    try {
      Suite suite = Suite.MIXED.only(ProcessFaults.SHORT_PAUSE::equals);
      Plan plan =
          new Plan(
              new Subject.Own(3),
              Workload.APPEND,
              ClientChoice.BOTH,
              suite,
              Acks.ALL,
              0,
              Length.ofSteps(1),
              RATE);
      Recording recording = new Recording(plan, folder);
      recording.record(folder.resolve(Run.HISTORY), line -> {});
      if (recording.wasInterrupted()) {
        Thread.currentThread().interrupt();
      } else if (recording.steps() > 0) {
        jvm.archiveClassesOf(new LocalCluster(folder).node(1));
      }
    } finally {
      Folders.delete(folder);
    }
  }
}
