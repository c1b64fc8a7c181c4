package io.flotilla.cli.topic;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Confirmation;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.client.FlotillaClient;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code flotilla topic delete}. */
@Command(
    name = "delete",
    description = "Delete topics, with all their records.",
    footer = {"  flotilla topic delete orders", "  flotilla topic delete orders prices --yes"})
final class TopicDelete extends ClusterAction {
  @Parameters(paramLabel = "TOPIC", arity = "1..*", description = "The topics.")
  private Set<String> names = new TreeSet<>();

  @Mixin private Confirmation confirmation = new Confirmation();

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    // One misspelled name stops the command before anything is deleted.
    names.forEach(client.admin()::topic);
    confirmation.require(terminal, "Delete " + String.join(", ", names) + ", with all records?");
    names.forEach(client.admin()::deleteTopic);
    output.print(
        terminal,
        Table.of(names).column("topic", name -> name).column("status", name -> "deleted"));
  }
}
