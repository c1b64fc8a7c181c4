package io.flotilla.cli.cluster;

import picocli.CommandLine.Command;

/** {@code flotilla cluster}. */
@Command(
    name = "cluster",
    description = "Look at the nodes.",
    footer = {"  flotilla cluster status"},
    subcommands = {ClusterStatus.class})
public final class ClusterCommands {}
