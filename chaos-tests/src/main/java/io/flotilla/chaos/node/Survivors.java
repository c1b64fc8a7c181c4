package io.flotilla.chaos.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.chaos.history.Event;
import io.flotilla.log.ReplicatedLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Both ends of the answer that lists a compacted replica: its end, then each offset and value. */
public final class Survivors {
  private static final int ATTEMPTS = 5;

  private Survivors() {}

  /** Compaction goes on meanwhile, so only two equal readings show the replica at one moment. */
  static String of(ReplicatedLog log) throws IOException {
    long end = log.committedOffset();
    String before = read(log, end);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      String after = read(log, end);
      if (after.equals(before)) {
        return after;
      }
      before = after;
    }
    throw new IOException("the replica keeps changing");
  }

  /** The value of a keyed send is in its record's one header, as text. */
  private static String read(ReplicatedLog log, long end) throws IOException {
    StringBuilder words = new StringBuilder().append(end);
    Batches.forEach(
        log,
        0,
        end,
        (batch, bytes) ->
            batch.forEach(
                record -> {
                  String value = new String(record.headers()[0].value(), UTF_8);
                  words.append(' ').append(record.offset()).append(' ').append(value);
                }));
    return words.toString();
  }

  public static Event.ReplicaRecords parse(int node, int key, String answer) {
    long[] numbers = Stream.of(answer.split(" ", -1)).mapToLong(Long::parseLong).toArray();
    List<Event.Run> runs = new ArrayList<>();
    for (int index = 1; index < numbers.length; index += 2) {
      Event.Run.append(runs, key, numbers[index], numbers[index + 1]);
    }
    return new Event.ReplicaRecords(node, key, numbers[0], runs);
  }
}
