package io.flotilla.chaos.history;

import static org.assertj.core.api.Assertions.assertThat;

import clojure.java.api.Clojure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Everything here is parsed by {@code clojure.edn/read-string}. */
class EdnWriterTest {
  @TempDir Path folder;

  @Test
  void sendsHaveTheShapeOfJepsensKafkaWorkload() throws IOException {
    Script script =
        new Script(Acks.ALL)
            .send(5)
            .send(6)
            .then(new Event.SendOk(5, 0), new Event.SendFail(6, "refused"))
            .send(7)
            .then(new Event.SendOk(7, Event.SendOk.NO_OFFSET))
            .send(8);

    List<Map<?, ?>> operations = convert(script.write(folder));

    assertThat(operations.get(0))
        .isEqualTo(
            Clojure.read(
                """
                {:index 0, :time 1000000, :type :invoke, :process 0, :client 0,
                 :f :send, :value [[:send 0 5]]}
                """));
    assertThat(outlines(operations))
        .isEqualTo(
            Clojure.read(
                """
                [[0 :invoke :send [[:send 0 5]]] [1 :invoke :send [[:send 0 6]]]
                 [0 :ok :send [[:send 0 [0 5]]]] [1 :fail :send [[:send 0 6]]]
                 [1 :invoke :send [[:send 0 7]]] [1 :ok :send [[:send 0 [nil 7]]]]
                 [1 :invoke :send [[:send 0 8]]] [1 :info :send [[:send 0 8]]]]
                """));
  }

  @Test
  void aConsumerThatSeeksAndTheFinalReadAreNewProcesses() throws IOException {
    Script script =
        new Script(Acks.ALL)
            .then(new Event.Assign(1, List.of(0, 1)))
            .pollBy(1, Event.Run.of(0, 0, 5, 6), Event.Run.of(1, 3, 9), Event.Run.of(0, 4, 7))
            .then(new Event.Seek(1, 0, 0), new Event.Poll(1), new Event.PollFail(1, "timed out"))
            .finalRecords(0, 5);

    assertThat(outlines(convert(script.write(folder))))
        .isEqualTo(
            Clojure.read(
                """
                [[0 :invoke :assign [0 1]] [0 :ok :assign [0 1]]
                 [0 :invoke :poll [[:poll]]]
                 [0 :ok :poll [[:poll {0 [[0 5] [1 6] [4 7]], 1 [[3 9]]}]]]
                 [1 :invoke :assign [0 1]] [1 :ok :assign [0 1]]
                 [1 :invoke :poll [[:poll]]] [1 :fail :poll [[:poll]]]
                 [2 :invoke :assign [0]] [2 :ok :assign [0]]
                 [2 :invoke :poll [[:poll]]] [2 :ok :poll [[:poll {0 [[0 5]]}]]]]
                """));
  }

  @Test
  void aFaultsNameStaysText() throws IOException {
    String name = "a \"b\" \\ ; #=(c)\n\t\b\f\0 é}";

    List<Map<?, ?>> operations = convert(new Script(Acks.ALL).fault(1, name).write(folder));

    Object value = Map.of(keyword("fault"), name, keyword("nodes"), List.of(2L));
    Object start = List.of(keyword("nemesis"), keyword("info"), keyword("start"), value);
    Object stop = List.of(keyword("nemesis"), keyword("info"), keyword("stop"), value);
    assertThat(outlines(operations)).containsExactly(start, start, stop, stop);
  }

  @Test
  void aProcessHasOneOperationInFlightAndRetiresAfterAnInfo() throws IOException {
    Path history = folder.resolve("history.jsonl");
    SimulatedRun.write(history, Acks.ALL, 3, 13_000, 0);
    Map<Object, Object> inFlight = new HashMap<>();
    Set<Object> retired = new HashSet<>();

    for (Map<?, ?> operation : convert(history)) {
      Object process = operation.get(keyword("process"));
      Object type = operation.get(keyword("type"));
      Object function = operation.get(keyword("f"));
      if (type.equals(keyword("invoke"))) {
        assertThat(retired.contains(process)).isFalse();
        assertThat(inFlight.put(process, function)).isNull();
      } else if (!process.equals(keyword("nemesis"))) {
        assertThat(inFlight.remove(process)).isEqualTo(function);
      }
      if (type.equals(keyword("info"))) {
        retired.add(process);
      }
    }

    assertThat(inFlight).isEmpty();
    assertThat(retired).hasSizeGreaterThan(100);
  }

  private List<Map<?, ?>> convert(Path history) throws IOException {
    Path edn = folder.resolve("history.edn");
    try (HistoryReader reader = HistoryReader.open(history);
        EdnWriter writer = new EdnWriter(edn)) {
      reader.replay(writer);
    }
    return Files.readAllLines(edn).stream()
        .<Map<?, ?>>map(line -> (Map<?, ?>) Clojure.read(line))
        .toList();
  }

  private static List<Object> outlines(List<Map<?, ?>> operations) {
    List<String> fields = List.of("process", "type", "f", "value");
    return operations.stream()
        .<Object>map(op -> fields.stream().map(field -> op.get(keyword(field))).toList())
        .toList();
  }

  private static Object keyword(String name) {
    return Clojure.read(":" + name);
  }
}
