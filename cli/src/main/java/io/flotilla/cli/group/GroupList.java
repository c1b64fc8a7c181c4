package io.flotilla.cli.group;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.GroupInfo;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code flotilla group list}. */
@Command(name = "list", description = "List the groups.", footer = "  flotilla group list")
final class GroupList extends ClusterAction {
  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    List<GroupInfo> groups = client.admin().groups();
    output.print(
        terminal,
        Table.of(groups)
            .column("group", GroupInfo::id)
            .column("state", GroupInfo::state)
            .column("protocol", GroupInfo::protocol));
    if (groups.isEmpty()) {
      terminal.note("There are no groups.");
    }
  }
}
