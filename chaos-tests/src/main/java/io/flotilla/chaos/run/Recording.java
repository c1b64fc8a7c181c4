package io.flotilla.chaos.run;

import io.flotilla.chaos.cluster.ChaosException;
import io.flotilla.chaos.cluster.Cluster;
import io.flotilla.chaos.cluster.ForeignCluster;
import io.flotilla.chaos.cluster.OwnCluster;
import io.flotilla.chaos.driver.NoAnswerException;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Header;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.client.FlotillaException;
import io.flotilla.node.launch.LaunchException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.slf4j.LoggerFactory;

/** The life of a run's cluster and history: whatever goes wrong, both end in order. */
final class Recording {
  private final Plan plan;
  private final Path folder;
  private boolean interrupted;
  private int steps;

  Recording(Plan plan, Path folder) {
    this.plan = plan;
    this.folder = folder;
  }

  int steps() {
    return steps;
  }

  /** Whether it took an interrupt off its thread, in order to clean up. */
  boolean wasInterrupted() {
    return interrupted;
  }

  void record(Path history, Consumer<String> commentary) throws IOException {
    Header header =
        new Header(
            plan.workload(),
            plan.client(),
            plan.suite().name(),
            plan.seed(),
            plan.acks(),
            plan.subject().size(),
            plan.partitions(),
            Cluster.recoveryBound(plan.subject().failureTimeout()).toMillis());
    try (Recorder recorder = Recorder.create(history, header)) {
      attempt(recorder, () -> exercise(recorder, commentary));
    }
  }

  private void exercise(Recorder recorder, Consumer<String> commentary) {
    try (Cluster cluster = open(recorder)) {
      Exercise exercise = new Exercise(plan, cluster, recorder, commentary);
      attempt(recorder, exercise::perform);
      steps = exercise.steps();
      exercise.tidyUp();
    }
  }

  private Cluster open(Recorder recorder) {
    if (plan.subject() instanceof Subject.Own own) {
      return OwnCluster.prepare(
          folder,
          own.size(),
          own.main(),
          (node, evidence) -> recorder.record(new Event.NodeDied(node, evidence)));
    }
    return new ForeignCluster(((Subject.Foreign) plan.subject()).file(), folder);
  }

  private void attempt(Recorder recorder, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      boolean stopped = Thread.interrupted();
      interrupted |= stopped;
      recorder.record(new Event.Aborted(stopped ? "The run was interrupted." : describe(e)));
    }
  }

  private static String describe(RuntimeException e) {
    if (e instanceof ChaosException
        || e instanceof LaunchException
        || e instanceof KafkaException
        || e instanceof FlotillaException
        || e instanceof NoAnswerException) {
      return String.valueOf(e.getMessage());
    }
    LoggerFactory.getLogger(Recording.class).error("The run failed unexpectedly", e);
    return e.toString();
  }
}
