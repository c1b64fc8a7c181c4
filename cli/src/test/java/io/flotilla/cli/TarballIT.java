package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.settings.SettingsSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user finds in the tarball, and what its launcher does with the machine that it meets. */
class TarballIT {
  private Installation installed;

  @BeforeEach
  void unpack(@TempDir Path directory) throws IOException {
    installed = new Installation(directory);
  }

  @AfterEach
  void cleanUp() {
    installed.close();
  }

  @Test
  void theSampleStartsANodeThatTakesAWriteAndGetsTheSignalItself() throws Exception {
    int port = FreePorts.row(1);
    Run node = installed.startSample(port);

    assertThat(new Client("localhost:" + port).write()).isZero();
    assertThat(node.process().info().command().orElseThrow()).endsWith("/java");
    node.terminate();

    assertThat(node.out()).isEmpty();
    assertThat(node.err().lines()).allMatch(line -> line.contains(" INFO "));
    assertThat(installed.root.resolve("flotilla-data")).isNotEmptyDirectory();
  }

  @Test
  void theSamplesCommentedLinesAreSettingsToo() throws IOException {
    String all = Files.readString(installed.sample()).replaceAll("(?m)^#(?=\\w)", "");
    Path file = Files.writeString(installed.root.resolve("all"), all.replace("host1", "localhost"));

    Settings settings = SettingsSources.combine(SettingsSources.read(file), Map.of(), Map.of());

    assertThat(settings.notices()).isEmpty();
    assertThat(settings.hostConfig().founders()).containsOnlyKeys(1, 2, 3);
  }

  @Test
  void everyJarHasALicence() throws IOException {
    Path folder = installed.unpacked.resolve("licenses");
    String table = Files.readString(folder.resolve("README.md"));
    List<String> named =
        found("`([\\w*-]+)`", table).map(name -> name.replace("*", ".*") + "-\\d.*").toList();

    assertThat(installed.unpacked.resolve("lib").toFile().list())
        .filteredOn(name -> name.endsWith(".jar"))
        .isNotEmpty()
        .allMatch(jar -> named.stream().anyMatch(jar::matches), "is in licenses/README.md");
    assertThat(found("]\\((.*?)\\)", table).map(folder::resolve))
        .allSatisfy(text -> assertThat(text).isNotEmptyFile());
  }

  @Test
  void aNodesHeapFollowsItsMemoryUpToTwoGigabytes() throws IOException {
    assertThat(flagsWith("-XX:MaxRAM=1280m")).contains("-XX:MaxHeapSize=" + (512L << 20));
    assertThat(flagsWith("-XX:MaxRAM=256g")).contains("-XX:MaxHeapSize=" + (2L << 30));
    assertThat(flagsWith("-Xmx3g")).contains("-XX:MaxHeapSize=" + (3L << 30));
  }

  @Test
  void saysWhatIsWrongWithJava() throws IOException {
    installed.environment.put("JAVA_HOME", installed.root.resolve("jre").toString());
    installed.flotilla("--version").failsSaying("Cannot find", "jre/bin/java", "Java 17 or later");

    pretendJava("echo 'No Java runtime present.'; exit 1");
    installed.flotilla("--version").failsSaying("Cannot run", "Java 17 or later");

    pretendJava("echo 'java version \\\"1.8.0_402\\\"' >&2");
    installed.flotilla("--version").failsSaying("is Java 8", "Java 17 or later");

    Files.writeString(installed.root.resolve("jre/release"), "JAVA_VERSION=\"11.0.22\"\n");
    installed.flotilla("--version").failsSaying("is Java 11", "Java 17 or later");
  }

  @Test
  void aCacheThatOthersCanWriteToIsNotUsed() throws IOException {
    installed.shell("mkdir -p cache/flotilla; chmod 777 cache cache/flotilla").exitsWith(0);

    installed.flotilla("warm-up").failsSaying("only you can write to");
  }

  @Test
  void runsWhenBashItselfFindsItOnThePath() throws IOException {
    Run run = installed.shell("PATH=$PWD:$PATH; cd /; bash flotilla --version");

    assertThat(run.exitsWith(0).out()).startsWith("flotilla ");
  }

  @Test
  @Tag("compatibility")
  void runsTheDemoAndLeavesNothingBehind() throws IOException {
    Demonstration demonstration = new Demonstration(installed);

    demonstration.keptEveryRecordAtAcksAll(installed.flotilla("demo", "-o", "json"));
    demonstration.leftNoFile();
  }

  private String flagsWith(String option) throws IOException {
    installed.environment.put(
        "FLOTILLA_JAVA_OPTS", option + " -XX:+PrintCommandLineFlags -version");
    return installed.flotilla("node", "start").exitsWith(0).out();
  }

  private void pretendJava(String script) throws IOException {
    installed
        .shell(
            "mkdir -p jre/bin; printf '%%s\\n' '#!/bin/sh' \"%s\" >jre/bin/java; chmod -R 755 jre"
                .formatted(script))
        .exitsWith(0);
  }

  private static Stream<String> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
  }
}
