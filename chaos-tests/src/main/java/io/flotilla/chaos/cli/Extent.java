package io.flotilla.chaos.cli;

import io.flotilla.chaos.run.Length;
import io.flotilla.chaos.schedule.Suite;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how long a run lasts. */
final class Extent {
  @Option(
      names = "--time",
      paramLabel = "TIME",
      description = "Strike for this long, and until each fault has struck once (default: 30s).")
  private @Nullable Duration time;

  @Option(
      names = "--steps",
      paramLabel = "N",
      description = "Play exactly this many steps of the schedule instead.")
  private @Nullable Integer steps;

  Length lengthFor(Suite suite, Setup setup) {
    if (steps == null) {
      return new Length(
          Objects.requireNonNullElse(time, Duration.ofSeconds(30)), suite.faults().size(), 0, 0);
    }
    setup.require(time == null, "--time and --steps cannot go together");
    setup.require(steps > 0, "--steps must be at least 1");
    return Length.ofSteps(steps);
  }
}
