package io.flotilla.chaos.cli;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.cluster.Ability;
import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.history.Workload;
import io.flotilla.chaos.schedule.Suite;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "list", description = "Show the suites, their faults, and the workloads.")
final class ListCommand implements Runnable {
  private static final String ROW = "%-11s %-23s %-11s %s%n";
  private static final String WORKLOAD_ROW = "%-15s %s%n";

  @Spec private @Nullable CommandSpec spec;

  @Override
  public void run() {
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    out.printf(ROW, "SUITE", "FAULT", "--CLUSTER", "WHAT IT DOES");
    for (Suite suite : Suite.PLAIN) {
      for (Fault fault : suite.faults()) {
        String foreign = fault.needs() == Ability.TAMPER ? "no" : "yes";
        out.printf(ROW, suite, fault.name(), foreign, fault.description());
      }
    }
    out.printf(ROW, Suite.MIXED, "(all of them)", "some", "every fault, and often two at once");
    out.printf("%n" + WORKLOAD_ROW, "WORKLOAD", "WHAT IT DOES");
    for (Workload workload : Workload.values()) {
      out.printf(WORKLOAD_ROW, workload, workload.description());
    }
  }
}
