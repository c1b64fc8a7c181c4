package io.flotilla.chaos.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterFileTest {
  private static final String NODES = "nodes = 1@a:9092, 2@b:9092, 3@[::1]:9094\n";
  private static final String KILL = "grep 'a\\.b' x=$NODE # \"all\" of it";

  @TempDir private Path folder;

  private ClusterFile read(String text) throws IOException {
    return ClusterFile.read(Files.writeString(folder.resolve("cluster.conf"), text));
  }

  @Test
  void commandsAreTakenAsTheyStand() throws IOException {
    ClusterFile file = read(NODES + "kill = " + KILL + "\nstart = up\nfailure.timeout.ms = 9000");

    assertThat(file.addresses()).isEqualTo(Map.of(1, "a:9092", 2, "b:9092", 3, "[::1]:9094"));
    assertThat(file.commands()).isEqualTo(Map.of("kill", KILL, "start", "up"));
    assertThat(file.abilities()).containsExactly(Ability.KILL);
    assertThat(file.failureTimeout()).hasSeconds(9);
  }

  @Test
  void theGrpcAddressesAreOptional() throws IOException {
    assertThat(read(NODES).grpcBootstrap()).isEmpty();
    assertThat(read(NODES + "gRPC = a:9192 , b:9192, # two").grpcBootstrap())
        .isEqualTo("a:9192,b:9192");
  }

  @Test
  void aFileAsAnEditorSavesItReadsTheSame() throws IOException {
    assertThat(
            read(
                "\uFEFF# Three nodes\r\n\r\n Nodes=1 @ a:9092 ,2@b:9092,3@[::1]:9094, # all\r\n"
                    + "PAUSE\u00A0=\tstop \r\nresume = go"))
        .isEqualTo(read(NODES + "pause = stop\nresume = go\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kill = x                 | only one of the commands kill and start
          kil = x                  | line 2 starts with none of the keys
          kill: x                  | line 2 is not of the form key = value
          kill =                   | line 2 gives kill no value
          kill = x \\              | line 2 ends in a backslash
          NODES = 4@d:1            | line 2 gives nodes a second time
          grpc = 1@a:9192          | grpc is not a list like host1:9192
          failure.timeout.ms = 9 s | not a plain number
          """)
  void aWrongLineGetsASentence(String line, String problem) {
    assertThatThrownBy(() -> read(NODES + line))
        .isInstanceOf(ChaosException.class)
        .hasMessageContainingAll("cluster.conf", problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          log = x                       | no line like nodes =
          nodes = a:1, b:1, c:1         | is not a node like 1@host1:9092
          nodes = 1@a:1,2@b:1,3@c:70000 | is not a node like 1@host1:9092
          nodes = 1@a:1,2@b:1,2@c:1     | repeats the id or the address
          nodes = 1@a:1,2@b:1,3@b:1     | repeats the id or the address
          nodes = 1@a:1,2@b:1           | fewer than three nodes
          """)
  void wrongNodesGetASentence(String line, String problem) {
    assertThatThrownBy(() -> read(line)).hasMessageContaining(problem);
  }
}
