package io.flotilla.node.settings;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsSourcesTest {
  @TempDir private Path directory;

  @Test
  void aFlagBeatsTheEnvironmentWhichBeatsTheFileUnderEitherName() {
    Settings settings =
        SettingsSources.combine(
            Map.of("broker.id", "1", "port", "1", "num.partitions", "1"),
            Map.of(
                "FLOTILLA_NODE_ID",
                "2",
                "FLOTILLA_PORT",
                "2",
                "FLOTILLA_JAVA_OPTS",
                "-Xmx1g",
                "FLOTILLA_BOOTSTRAP",
                "host:9192",
                "A",
                ""),
            Map.of("broker.id", "3"));

    assertThat(settings.nodeId()).isEqualTo(3);
    assertThat(settings.get(NodeSettings.PORT)).isEqualTo(2);
    assertThat(settings.get(NodeSettings.NUM_PARTITIONS)).isEqualTo(1);
    assertThat(settings.notices()).isEmpty();
  }

  @Test
  void aPortInTheFileDoesNotMoveAListenerFromAFlag() {
    Settings settings =
        SettingsSources.combine(
            Map.of("port", "1"), Map.of(), Map.of("listeners", "PLAINTEXT://localhost:2"));

    assertThat(settings.listeners().get(0).advertisedAddress()).isEqualTo("localhost:2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "node.id=7\r\nlog.dirs=/données\r\n",
        "node.id=7\rlog.dirs=/données",
        "\uFEFFnode.id=7\nlog.dirs=/données\n",
        "\uFEFF# a comment\n\n\n  node.id = 7 \t\n\nlog.dirs : /données , \n",
        "node.id\u00A0=\u00A07\u200B\nlog.dirs=/données\n",
        "Broker.ID=7\nLOG.DIRS=/données\n",
        "node.id=1\nlog.dirs=/donn\\u00e9es\nnode.id=7\n"
      })
  void aFileReadsTheSameHoweverItWasSaved(String text) throws IOException {
    Path file = Files.writeString(directory.resolve("file"), text);

    assertThat(SettingsSources.normalize(SettingsSources.read(file)))
        .containsOnlyKeys("node.id", "log.dirs")
        .containsEntry("node.id", "7")
        .hasEntrySatisfying(
            "log.dirs", it -> assertThat(Text.items(it)).containsExactly("/données"));
  }

  @Test
  void aFileThatCannotBeReadIsRefusedWithTheCause() throws IOException {
    Path file = directory.resolve("file");
    assertRefused(file, "there is no such file");
    assertRefused(Files.writeString(file, "port=1", UTF_16), "save it as UTF-8");
    assertRefused(Files.writeString(file, "port=1", UTF_16LE), "save it as UTF-8");
    assertRefused(Files.writeString(file, "log.dirs=C:\\users"), "forward slashes");
    assertRefused(Files.writeString(file, "#".repeat(2 << 20)), "larger than 1 MiB");
  }

  private static void assertRefused(Path file, String cause) {
    assertThatExceptionOfType(SettingsException.class)
        .isThrownBy(() -> SettingsSources.read(file))
        .withMessageContainingAll(file.toString(), cause);
  }
}
