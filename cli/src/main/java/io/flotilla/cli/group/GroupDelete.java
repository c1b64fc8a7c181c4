package io.flotilla.cli.group;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Confirmation;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.Words;
import io.flotilla.client.FlotillaClient;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code flotilla group delete}. */
@Command(
    name = "delete",
    description = "Delete groups that have no members, with their offsets.",
    footer = {"  flotilla group delete billing", "  flotilla group delete billing audit --yes"})
final class GroupDelete extends ClusterAction {
  @Parameters(paramLabel = "GROUP", arity = "1..*", description = "The groups.")
  private Set<String> groups = new TreeSet<>();

  @Mixin private Confirmation confirmation = new Confirmation();

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    // One group that is misspelled or in use stops the command before anything is deleted.
    for (String group : groups) {
      int members = client.admin().group(group).members().size();
      if (members > 0) {
        throw new Failure(
            "The group %s has %s: stop its consumers first."
                .formatted(group, Words.count(members, "member")));
      }
    }
    confirmation.require(terminal, "Delete " + String.join(", ", groups) + ", with all offsets?");
    groups.forEach(client.admin()::deleteGroup);
    output.print(
        terminal, Table.of(groups).column("group", id -> id).column("status", id -> "deleted"));
  }
}
