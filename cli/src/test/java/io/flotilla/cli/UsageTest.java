package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.launch.FreePorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** What the command says without starting anything. */
class UsageTest {
  private final InProcess command = new InProcess("127.0.0.1:" + FreePorts.row(1));

  @TempDir private Path directory;

  static Stream<String> everyCommand() {
    return withDescendants(Flotilla.commands()).map(it -> it.getCommandSpec().qualifiedName());
  }

  private static Stream<CommandLine> withDescendants(CommandLine parent) {
    return Stream.concat(
        Stream.of(parent),
        parent.getSubcommands().values().stream().flatMap(UsageTest::withDescendants));
  }

  @ParameterizedTest
  @MethodSource("everyCommand")
  void helpHasExamplesThatParse(String name) {
    String help = command.run((name + " --help").replace("flotilla ", "")).out();

    assertThat(help).contains("Examples:");
    String examples = help.substring(help.indexOf("Examples:"));
    assertThat(examples).contains(name);
    assertThat(examples.lines().skip(1))
        .as("a line that wraps cannot be pasted")
        .allMatch(line -> line.startsWith("  "));
    Pattern.compile("(?<!/)flotilla ([^|)\\n]*)")
        .matcher(examples)
        .results()
        .forEach(example -> Flotilla.commands().parseArgs(example.group(1).split(" ")));
  }

  @Test
  void bashCompletesCommandsAndOptions() throws IOException {
    Path script = Files.writeString(directory.resolve("script"), command.run("completion").out());
    String press =
        """
        source "$0"
        tab() {
          COMP_LINE="$*" COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
          _complete_flotilla
          echo "${COMPREPLY[@]}"
        }
        tab flotilla topic cr
        tab flotilla consume --from-b
        """;

    Process bash = new ProcessBuilder("bash", "-c", press, script.toString()).start();

    assertThat(bash.inputReader().lines()).containsExactly("create", "--from-beginning");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          local                                           | 2 | Missing required subcommand
          lokal up                                        | 2 | Did you mean: flotilla local?
          local up --dir DIR --nodes 0                    | 2 | --nodes must be from 1 to 25
          local up --dir DIR --port 65500                 | 2 | --port must be from 0 to 65233
          local up --dir DIR --set novalue                | 2 | for option '--set' (KEY=VALUE)
          local up --dir DIR --set num.partitions=many    | 1 | num.partitions is 'many'
          local up --dir DIR --set broker.id=7            | 1 | node.id cannot be set
          local up --dir DIR/a,b                          | 1 | has a comma
          local down --dir DIR                            | 0 | There is no cluster in
          node start --config DIR/missing                 | 1 | there is no such file
          node start --set listeners=SSL://localhost:9093 | 1 | no TLS or SASL
          topic create                                    | 2 | Missing required parameter: 'TOPIC'
          topic create t -p 0                             | 2 | --partitions must be at least 1
          topic create t -p many                          | 2 | is not a whole number
          topic alter t                                   | 2 | Say what to change
          topic list -b localhost                         | 2 | is not a host and a port
          topic list -o yaml                              | 2 | JSON
          topic list --timeout 5                          | 2 | is not a duration
          produce t --acks 2                              | 2 | is not 0, 1 or all
          produce t -H name                               | 2 | is not like NAME=VALUE
          produce t -k k -K :                             | 2 | goes with neither
          consume t --from-beginning --from-offset 1      | 2 | mutually exclusive
          consume t -g g -p 0                             | 2 | goes with neither
          consume t -n -1                                 | 2 | is not a whole number
          group reset g                                   | 2 | --to-beginning
          completion fish                                 | 2 | bash and zsh
          """)
  void namesTheCauseAndLeavesNothingBehind(String arguments, int status, String words) {
    command.start(arguments.replace("DIR", directory.toString())).exitsWith(status);

    assertThat(command.err()).contains(words).doesNotContain("\tat ");
    assertThat(command.out()).isEmpty();
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void verboseAddsTheStackTrace() {
    assertThat(command.start("topic list --verbose").exitsWith(1).err())
        .contains("\tat io.flotilla");
  }
}
