package io.flotilla.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a newcomer does with a clone, which has what is committed and nothing else. */
@Tag("compatibility")
@Timeout(value = 10, unit = MINUTES)
class CloneIT {
  private static final Duration PATIENCE = Duration.ofMinutes(8);
  private static final String VERSION = System.getProperty("version");

  @TempDir private static Path directory;
  private static Home clone;

  @BeforeAll
  static void cloneTheRepository() throws IOException {
    Path origin = Path.of("..").toRealPath();
    assumeTrue(Files.exists(origin.resolve(".git")), "The sources are not a git repository.");
    clone = new Home(directory.resolve("logs"));
    clone.environment.put("ORIGIN", origin.toString());
    clone.shell("git clone -q \"$ORIGIN\" '../my clone'").exitsWith(0);
  }

  @AfterAll
  static void cleanUp() {
    if (clone != null) {
      clone.close();
    }
  }

  @Test
  void buildsItselfAndRunsTheDemoFromAnotherFolder() throws IOException {
    try (Home elsewhere = new Home(directory.resolve("elsewhere"))) {
      Demonstration demonstration = new Demonstration(elsewhere);
      Run demo = elsewhere.start(directory.resolve("my clone/bin/flotilla"), "demo -o json");

      demonstration.keptEveryRecordAtAcksAll(demo);
      assertThat(demo.err()).contains("Building Flotilla");
    }
  }

  @Test
  void aProjectOfItsOwnUsesTheInstalledClientAndTheExtension() throws IOException {
    Path repository = repositoryWithoutFlotilla();
    clone.environment.put("REPOSITORY", repository.toString());

    maven("my clone", "-DskipTests -P-checks -pl testkit -am install");
    clone.shell("cp -R '../my clone/examples/orders' ..").exitsWith(0);
    String built =
        maven("orders", "test org.apache.maven.plugins:maven-dependency-plugin:3.8.1:list");

    assertThat(built).contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
    assertThat(
            built.lines().filter(line -> line.endsWith(":compile") || line.contains(":compile ")))
        .anyMatch(line -> line.contains("io.flotilla:client"))
        .noneMatch(line -> line.matches(".*(kafka|ratis|junit|slf4j-simple|cluster-node).*"));
    assertThat(
            built
                .lines()
                .filter(line -> line.contains(" io.netty:"))
                .map(it -> it.split(":", -1)[3])
                .distinct())
        .hasSize(1);
    for (String library : List.of("api", "client", "testkit", "cluster-node", "raft-log")) {
      Path folder = repository.resolve("io/flotilla/" + library + "/" + VERSION);
      String name = library + "-" + VERSION;
      assertThat(folder.resolve(name + "-sources.jar")).isNotEmptyFile();
      assertThat(folder.resolve(name + "-javadoc.jar")).isNotEmptyFile();
      assertThat(folder.resolve(name + ".pom"))
          .content()
          .contains("<licenses>", "<description>")
          .doesNotContain("<parent>", "<build>", "<profiles>", "<scope>test", "${");
    }
  }

  private static String maven(String project, String arguments) throws IOException {
    return clone
        .shell(
            "cd '../%s'; mvn -B -ntp \"-Dmaven.repo.local=$REPOSITORY\" %s >&2"
                .formatted(project, arguments))
        .exitsWith(0, PATIENCE)
        .err();
  }

  /** Shares the machine's downloads, but has an {@code io/flotilla} of its own. */
  private static Path repositoryWithoutFlotilla() throws IOException {
    Path machines = Path.of(System.getProperty("repository"));
    Path own = directory.resolve("repository");
    linkAllBut("io", machines, own);
    linkAllBut("flotilla", machines.resolve("io"), own.resolve("io"));
    return own;
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(it -> !it.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }
}
