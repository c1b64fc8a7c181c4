package io.flotilla.chaos.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.chaos.checker.Checker;
import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.Workload;
import io.flotilla.chaos.run.Run;
import io.flotilla.chaos.schedule.Suite;
import io.flotilla.node.launch.Launcher;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir private Path folder;

  private int chaos(String arguments) {
    return Chaos.commandLine()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(words(arguments).toArray(String[]::new));
  }

  private List<String> words(String arguments) {
    return Stream.of(arguments.split(" "))
        .map(word -> word.replace("DIR", folder.toString()))
        .toList();
  }

  @Test
  void listsEverySuiteFaultAndWorkload() {
    assertThat(chaos("list")).isZero();
    assertThat(out.toString())
        .contains(Stream.of(Workload.values()).map(Workload::toString).toList())
        .contains(Suite.ALL.stream().map(Suite::name).toList())
        .contains(Suite.MIXED.faults().stream().map(Fault::name).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run --suite kil                        | none of kill, pause
          run --client java                      | none of kafka, flotilla
          run --workload delete                  | none of append, retention
          run --workload retention --acks 1      | runs only at acks=all
          run --acks 2                           | none of 0, 1, all
          run --time soon                        | not a time like 90s
          run --time 1m --steps 3                | cannot go together
          run --steps 0                          | at least 1
          run --nodes 4                          | must be 3 or 5
          run --rate 0                           | --rate must be from
          run --suite kill --only wipe           | has no fault wipe
          run --suite disk --cluster DIR/c       | needs a cluster that the run starts itself
          run --suite kill --cluster DIR/c       | needs the commands kill and start
          run --nodes 3 --cluster DIR/c          | cannot go with --cluster
          run --client both --cluster DIR/d      | needs a line like grpc =
          compare --suite all                    | none of kill, pause
          soak --seeds 0                         | at least 1
          check                                  | HISTORY
          """)
  void wrongUsageGetsOneSentence(String arguments, String problem) throws IOException {
    String nodes = "nodes = 1@localhost:1, 2@localhost:2, 3@localhost:3";
    Files.writeString(folder.resolve("c"), nodes);
    Files.writeString(folder.resolve("d"), nodes + "\nkill = true\nstart = true");

    assertThat(chaos(arguments)).isEqualTo(2);
    assertThat(err.toString()).contains(problem).hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"check DIR/missing", "run --cluster DIR/missing"})
  void aMissingFileGetsOneSentence(String arguments) {
    assertThat(chaos(arguments)).isEqualTo(1);
    assertThat(err.toString()).contains("missing").hasLineCount(1);
  }

  @Test
  @Tag("chaos")
  void aSignalInTheMiddleOfAFaultLeavesNoNodeAndNoDataButAnInconclusiveReport() throws Exception {
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(
            Launcher.java().toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Chaos.class.getName());
    builder.command().addAll(words("run --suite pause --time 1h --seed 1 --rate 500 --out DIR"));
    Process chaos = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Files.readString(output).contains("-pause,"));
      List<ProcessHandle> nodes = chaos.children().toList();

      chaos.destroy();

      assertThat(chaos.waitFor()).isNotZero();
      assertThat(nodes).hasSizeGreaterThanOrEqualTo(3).noneMatch(ProcessHandle::isAlive);
    } finally {
      chaos.destroyForcibly();
    }
    Path run = folder.resolve("pause-acks-all-seed-1");
    assertThat(run.resolve("report.html")).exists();
    assertThat(run.resolve("node-1/node.log")).exists();
    assertThat(run.resolve("node-1/data")).doesNotExist();
    assertThat(chaos("check DIR/pause-acks-all-seed-1")).isEqualTo(1);
    assertThat(out.toString()).containsIgnoringCase("inconclusive").contains("interrupted");
  }

  @Test
  @Tag("chaos")
  @Timeout(value = 6, unit = TimeUnit.MINUTES)
  void theSameFaultsLoseWritesAtAcksZeroAndOneButNoneAtAll() throws IOException {
    assertThat(chaos("compare --steps 7 --out DIR")).as(out.toString()).isZero();

    Map<Acks, Verdict> verdicts = new HashMap<>();
    for (Acks acks : Acks.values()) {
      Path run = folder.resolve("partition-acks-" + acks + "-seed-1");
      verdicts.put(acks, Checker.check(run.resolve(Run.HISTORY)));
    }
    assertThat(verdicts.get(Acks.NONE).lostWrites()).isPositive();
    assertThat(verdicts.get(Acks.LEADER).lostWrites()).isPositive();
    assertThat(verdicts.get(Acks.ALL).lostWrites()).isZero();
    assertThat(verdicts.values().stream().map(CommandTest::faultNames).distinct()).hasSize(1);
  }

  @Test
  @Tag("chaos")
  void aSoakReachesItsTotalsAndKeepsNothingOfValidRuns() {
    assertThat(chaos("soak --suite pause --seeds 2 --faults 5 --records 50000 --out DIR"))
        .as(out.toString())
        .isZero();

    Matcher totals =
        Pattern.compile("2 of 2 seeds valid in \\d+ s: (\\d+) faults, ([\\d,]+) acknowledged")
            .matcher(out.toString());
    assertThat(totals.find()).as(out.toString()).isTrue();
    assertThat(Integer.parseInt(totals.group(1))).isGreaterThanOrEqualTo(5);
    assertThat(Integer.parseInt(totals.group(2).replace(",", ""))).isGreaterThanOrEqualTo(50_000);
    assertThat(folder).isEmptyDirectory();
  }

  private static List<String> faultNames(Verdict verdict) {
    return verdict.faults().stream().map(fault -> fault.name()).toList();
  }
}
