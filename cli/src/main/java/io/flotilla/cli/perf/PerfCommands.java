package io.flotilla.cli.perf;

import picocli.CommandLine.Command;

/** {@code flotilla perf}. */
@Command(
    name = "perf",
    description = "Measure throughput and latency.",
    footer = {"  flotilla perf produce --records 1000000 --size 100", "  flotilla perf consume"},
    subcommands = {PerfProduce.class, PerfConsume.class})
public final class PerfCommands {}
