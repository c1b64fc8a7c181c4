package io.flotilla.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Workload;
import io.flotilla.chaos.report.TextReport;
import io.flotilla.chaos.schedule.Suite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Runs for tests. Their folders stay in the build's, where a failure can be looked into. */
final class Trials {
  static final Path FOLDER = Path.of("target", "chaos-reports");
  static final Subject THREE_NODES = new Subject.Own(3);

  private static final int RATE = 2_000;

  private Trials() {}

  static Plan plan(Subject subject, Suite suite, long seed, int steps) {
    return plan(subject, Workload.APPEND, suite, seed, steps);
  }

  static Plan plan(Subject subject, Workload workload, Suite suite, long seed, int steps) {
    return plan(
        subject,
        workload,
        subject.hasGrpc() ? ClientChoice.BOTH : ClientChoice.KAFKA,
        suite,
        seed,
        steps);
  }

  static Plan plan(
      Subject subject, Workload workload, ClientChoice client, Suite suite, long seed, int steps) {
    return new Plan(subject, workload, client, suite, Acks.ALL, seed, Length.ofSteps(steps), RATE);
  }

  static Suite only(Fault fault) {
    return Suite.MIXED.only(fault::equals);
  }

  static Verdict verdictOf(Plan plan) throws IOException {
    return verdictOf(plan, line -> {});
  }

  static Verdict verdictOf(Plan plan, Consumer<String> listener) throws IOException {
    return run(plan, listener).verdict();
  }

  static Run run(Plan plan, Consumer<String> listener) throws IOException {
    Run run = Run.of(plan, FOLDER, listener.andThen(System.out::println));
    System.out.println(run.folder() + "\n" + TextReport.of(run.verdict()));
    return run;
  }

  static void assertOutcome(Verdict verdict, Verdict.Outcome outcome) {
    assertThat(verdict.outcome()).as(TextReport.of(verdict)).isEqualTo(outcome);
  }

  static List<ProcessHandle> nodeProcesses() {
    return ProcessHandle.current().children().filter(ProcessHandle::isAlive).toList();
  }
}
