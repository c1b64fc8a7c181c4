package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the command says without starting anything. */
class UsageTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir private Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"--help", "local up --help", "local down -h", "node start --help"})
  void helpHasExamples(String arguments) {
    assertThat(run(arguments)).isZero();
    assertThat(out.toString())
        .contains("Examples:\n  flotilla " + arguments.replaceAll(" ?-.*", ""));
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
          """)
  void namesTheCauseAndLeavesNothingBehind(String arguments, int status, String words) {
    assertThat(run(arguments)).isEqualTo(status);
    assertThat(err.toString()).contains(words).doesNotContain("\tat ");
    assertThat(out.toString()).isEmpty();
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void verboseAddsTheStackTrace() {
    assertThat(run("node start --verbose --config DIR/missing")).isEqualTo(1);
    assertThat(err.toString()).contains("\tat io.flotilla");
  }

  private int run(String arguments) {
    return Flotilla.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(
            Arrays.stream(arguments.split(" "))
                .map(word -> word.replace("DIR", directory.toString()))
                .toArray(String[]::new));
  }
}
