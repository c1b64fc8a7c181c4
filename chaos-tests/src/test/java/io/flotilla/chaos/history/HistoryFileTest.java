package io.flotilla.chaos.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryFileTest {
  private static final Header HEADER =
      new Header(Workload.APPEND, ClientChoice.BOTH, "kill", 7, Acks.ALL, 3, 1, 10_000);
  private static final String FILE =
      """
      {"format":3,"header":{"workload":"append","client":"both","suite":"kill","seed":7,"acks":"all","nodes":3,\
      "partitions":1,"recoveryBoundMillis":10000}}
      {"time":1000,"send":{"process":0,"key":0,"value":5}}
      {"time":2000,"send-ok":{"value":5,"offset":0}}
      {"time":2000,"end":{}}
      """;

  @TempDir Path folder;

  @Test
  void writesOneShortLineForEachEvent() throws IOException {
    assertThat(new Script(HEADER).acked(5, 0).write(folder)).hasContent(FILE);
  }

  @Test
  void readsBackEveryKindOfEvent() throws IOException {
    Event[] events = {
      new Event.Send(1, 2, Long.MAX_VALUE),
      new Event.SendOk(3, Event.SendOk.NO_OFFSET),
      new Event.SendFail(4, "two\nlines, \"quoted\""),
      new Event.SendInfo(5, "délai dépassé"),
      new Event.Assign(6, List.of(0, 1)),
      new Event.Seek(6, 1, 9),
      new Event.Poll(6),
      new Event.PollOk(6, List.of(Event.Run.of(1, 9, 7, 8))),
      new Event.PollFail(6, "disconnected"),
      new Event.FaultStart(1, "kill", List.of(2)),
      new Event.FaultEffect(1, true, "exit 137"),
      new Event.FaultStop(1),
      new Event.NodeDied(3, "exit 1"),
      new Event.Breach("a bad CRC"),
      new Event.Healed(),
      new Event.Serving(0),
      new Event.NeverServed(1, "no leader"),
      new Event.FinalRecords(Event.Run.of(0, 0, 1)),
      new Event.FinalRead(0, true),
      new Event.ReplicaLog(1, 0, List.of(new Event.Span(0, 1, -42))),
      new Event.FinalBounds(0, 1, 2),
      new Event.Stuck(0, 1, 2),
      new Event.Retention(0, 1, 2, 3),
      new Event.Bounds(1, 0, 2, 3),
      new Event.OutOfRange(1, 0, 2),
      new Event.Delete(1, 0, 2),
      new Event.DeleteOk(1, 0, 2),
      new Event.Compaction(1),
      new Event.Keyed(1, 2, true),
      new Event.ReplicaRecords(1, 0, 2, List.of(Event.Run.of(0, 1, 7))),
      new Event.Owns(1, 2, List.of(0)),
      new Event.MemberEnded(1, true),
      new Event.Commit(1, List.of(new Event.Position(0, 2))),
      new Event.CommitOk(1),
      new Event.CommitFail(1, "fenced"),
      new Event.CommitInfo(1, "timeout"),
      new Event.FetchOffsets(1, List.of(0)),
      new Event.FetchedOffset(1, 0, 2),
      new Event.Aborted("interrupted")
    };
    assertThat(events).hasSameSizeAs(Event.class.getPermittedSubclasses());
    assertThat(read(new Script(HEADER).then(events).write(folder))).containsExactly(events);
  }

  @Test
  void keepsEveryEventOfManyThreadsAndDropsThoseAfterTheClose() throws IOException {
    Path file = folder.resolve("history.jsonl");
    List<Event.Send> sends =
        LongStream.range(0, 20_000).mapToObj(value -> new Event.Send(0, 0, value)).toList();
    Recorder recorder = Recorder.create(file, HEADER);
    sends.parallelStream().forEach(recorder::record);
    recorder.close();
    recorder.record(new Event.Healed());
    recorder.close();

    List<Event> read = read(file);
    assertThat(read).hasSameSizeAs(sends);
    assertThat(new HashSet<>(read).containsAll(sends)).isTrue();
  }

  @Test
  void readsAFileAsEditorsSaveIt() throws IOException {
    String reordered =
        FILE.replace(
            "\"time\":2000,\"send-ok\":{\"value\":5,\"offset\":0}",
            "\"send-ok\": {\"offset\": 0, \"value\": 5}, \"time\": 2000");
    assertThat(read(save("\uFEFF" + reordered.replace("\n", "  \r\n\r\n"))))
        .containsExactly(new Event.Send(0, 0, 5), new Event.SendOk(5, 0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "format":3    | "format":4       | 1: this version reads format 3, not 4
          "all"         | "most"           | 1: the field "acks" is missing or has a value that does not fit
          "nodes":3     | "nodes":0        | 1: nodes, partitions and recoveryBoundMillis must be positive
          "key":0,      | ''               | 2: the field "key" is missing or has a value that does not fit
          "key":0       | "key":null       | 2: the field "key" is missing or has a value that does not fit
          "key":0       | "key":0.5        | 2: the field "key" is missing or has a value that does not fit
          "key":0       | "key":9999999999 | 2: the field "key" is missing or has a value that does not fit
          "key":0       | "key":0,"tag":1  | 2: there is no field named "tag"
          "time":1000,  | ''               | 2: expected a whole number named "time" and one known event
          "time":1000   | "time":"1000"    | 2: the field "time" must be a whole number
          "end":{}      | "end":null       | 4: the field "end" must be an object
          "send":       | "sent":          | 2: expected a whole number named "time" and one known event, but found "sent"
          "value":5}}   | "value":5        | 2: this is not one complete JSON object
          "value":5}}   | "value":5}} oops | 2: this is not one complete JSON object
          "time":1000   | "time":3000      | 3: the time 2000 cannot follow 3000
          "end":{}}     | "end":{}}{"time":2000,"healed":{}} | 4: the history goes on after its "end" line
          """)
  void namesTheLineAndTheProblem(String good, String bad, String message) throws IOException {
    Path file = save(FILE.replace(good, bad));
    assertThatThrownBy(() -> read(file))
        .isInstanceOf(MalformedHistoryException.class)
        .hasMessage(file + ", line " + message + ".");
  }

  @Test
  void refusesAFileThatIsCutAnywhere() throws IOException {
    for (int length = 1; length < FILE.strip().length(); length++) {
      String kept = FILE.substring(0, length);
      Path file = save(kept);
      assertThatThrownBy(() -> read(file), kept)
          .hasMessageStartingWith(
              file + ", line " + kept.lines().count() + ": the history is cut short");
    }
  }

  @Test
  void refusesWhatIsNoHistoryAtAll() throws IOException {
    assertThatThrownBy(() -> read(save(""))).hasMessageEndingWith("starts with its header.");
    assertThatThrownBy(() -> read(save("{:index 0}\n")))
        .hasMessageContaining("line 1: this is not");
    assertThatThrownBy(() -> read(folder))
        .hasMessage("There is no readable history file at " + folder + ".");
  }

  private Path save(String text) throws IOException {
    return Files.writeString(folder.resolve("edited.jsonl"), text);
  }

  private static List<Event> read(Path file) throws IOException {
    List<Event> events = new ArrayList<>();
    try (HistoryReader reader = HistoryReader.open(file)) {
      assertThat(reader.header()).isEqualTo(HEADER);
      reader.replay((timeMicros, event) -> events.add(event));
    }
    return events;
  }
}
