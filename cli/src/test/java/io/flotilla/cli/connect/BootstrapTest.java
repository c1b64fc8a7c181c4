package io.flotilla.cli.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.launch.LocalCluster;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BootstrapTest {
  @Test
  void theOptionBeatsTheVariableWhichBeatsTheLocalCluster(@TempDir Path directory) {
    LocalCluster local = new LocalCluster(directory);
    Map<String, String> variable = Map.of("FLOTILLA_BOOTSTRAP", " b:2 , c:3 ");
    assertThat(Bootstrap.choose(null, Map.of(), local).addresses())
        .hasSize(3)
        .contains("127.0.0.1:9192");

    local.configure(2, 20_000, Map.of());

    assertThat(Bootstrap.choose("a:1", variable, local).addresses()).containsExactly("a:1");
    assertThat(Bootstrap.choose(null, variable, local).addresses()).containsExactly("b:2", "c:3");
    assertThat(Bootstrap.choose(null, Map.of("FLOTILLA_BOOTSTRAP", ""), local).addresses())
        .containsExactly("127.0.0.1:20100", "127.0.0.1:20101");
  }
}
