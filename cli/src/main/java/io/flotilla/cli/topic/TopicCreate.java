package io.flotilla.cli.topic;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.NewTopic;
import io.flotilla.client.TopicInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flotilla topic create}. */
@Command(
    name = "create",
    description = "Create a topic, and wait until its partitions have leaders.",
    footer = {
      "  flotilla topic create orders --partitions 6",
      "  flotilla topic create prices --set cleanup.policy=compact --if-not-exists"
    })
final class TopicCreate extends ClusterAction {
  @Parameters(paramLabel = "TOPIC", description = "Letters, digits, '.', '_' and '-'.")
  private String name = "";

  @Option(
      names = {"-p", "--partitions"},
      paramLabel = "N",
      description = "How many partitions (default: the cluster's num.partitions).")
  private @Nullable Integer partitions;

  @Option(
      names = {"-r", "--replicas"},
      paramLabel = "N",
      description = "How many copies of each (default: the cluster's, usually 3).")
  private @Nullable Integer replicas;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting, by Kafka's name. May be repeated.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--if-not-exists",
      description = "Succeed if the topic exists, and leave it as it is.")
  private boolean ifNotExists;

  @Override
  protected void check() {
    WrongUsage.unlessPositive("--partitions", partitions);
    WrongUsage.unlessPositive("--replicas", replicas);
  }

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    TopicInfo topic;
    try {
      topic =
          client
              .admin()
              .createTopic(new NewTopic(name, given(partitions), given(replicas), settings));
    } catch (FlotillaException e) {
      if (!ifNotExists || e.reason() != FlotillaException.Reason.TOPIC_EXISTS) {
        throw e;
      }
      terminal.note(e.getMessage());
      topic = client.admin().topic(name);
    }
    output.print(terminal, TopicList.table(List.of(topic)));
  }

  private static OptionalInt given(@Nullable Integer count) {
    return count == null ? OptionalInt.empty() : OptionalInt.of(count);
  }
}
