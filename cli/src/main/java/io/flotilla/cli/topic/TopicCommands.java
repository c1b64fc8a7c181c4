package io.flotilla.cli.topic;

import picocli.CommandLine.Command;

/** {@code flotilla topic}. */
@Command(
    name = "topic",
    description = "Create, look at, change and delete topics.",
    footer = {"  flotilla topic create orders --partitions 6", "  flotilla topic describe orders"},
    subcommands = {
      TopicCreate.class,
      TopicList.class,
      TopicDescribe.class,
      TopicAlter.class,
      TopicDelete.class
    })
public final class TopicCommands {}
