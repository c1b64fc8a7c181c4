package io.flotilla.cli.local;

import picocli.CommandLine.Command;

/** {@code flotilla local}. */
@Command(
    name = "local",
    description = "Run a cluster on this machine.",
    footer = {"  flotilla local up --detach", "  flotilla local down"},
    subcommands = {LocalUp.class, LocalDown.class})
public final class LocalCommands {}
