package io.flotilla.cli.group;

import picocli.CommandLine.Command;

/** {@code flotilla group}. */
@Command(
    name = "group",
    description = "Look at consumer groups and their lag, and move or delete them.",
    footer = {"  flotilla group list", "  flotilla group describe billing --watch"},
    subcommands = {GroupList.class, GroupDescribe.class, GroupReset.class, GroupDelete.class})
public final class GroupCommands {}
