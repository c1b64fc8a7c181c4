package io.flotilla.cli.local;

import picocli.CommandLine.Command;

/** {@code flotilla node}. */
@Command(
    name = "node",
    description = "Run one node of a real cluster.",
    footer = {"  flotilla node start --config server.properties"},
    subcommands = {NodeStart.class})
public final class NodeCommands {}
