package io.flotilla.chaos.node;

import static java.util.stream.Collectors.joining;

import io.flotilla.chaos.history.Event.Span;
import io.flotilla.log.ReplicatedLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Digests of a replica's bytes. Equal logs give equal spans, however their files are cut. */
public final class Spans {
  private static final int RECORDS_PER_SPAN = 1_000;

  private Spans() {}

  /** Reads all that is committed. A span ends with the batch that makes it long enough. */
  static List<Span> of(ReplicatedLog log) throws IOException {
    List<Span> spans = new ArrayList<>();
    CRC32C digest = new CRC32C();
    long start = log.startOffset();
    long end = log.committedOffset();
    Batches.forEach(
        log,
        start,
        end,
        (batch, bytes) -> {
          digest.update(bytes);
          Span last = spans.isEmpty() ? new Span(start, 0, 0) : spans.get(spans.size() - 1);
          long offset = last.offset() + last.count();
          int count = Math.toIntExact(batch.nextOffset() - offset);
          if (count >= RECORDS_PER_SPAN || batch.nextOffset() >= end) {
            spans.add(new Span(offset, count, digest.getValue()));
            digest.reset();
          }
        });
    // Replicas that have lost all their records still have to agree on where they end.
    return spans.isEmpty() && end > 0 ? List.of(new Span(end, 0, 0)) : spans;
  }

  /** One span for a compacted replica, of just what all must share: each key's latest value. */
  static List<Span> ofLatestValues(ReplicatedLog log) throws IOException {
    Map<ByteBuffer, Long> digests = new HashMap<>();
    long start = log.startOffset();
    long end = log.committedOffset();
    Batches.forEach(
        log,
        start,
        end,
        (batch, bytes) ->
            batch.forEach(
                record ->
                    digests.put(
                        record.key(),
                        record.hasValue()
                            ? record.offset() << 32 ^ record.value().hashCode()
                            : 0)));
    long digest = digests.values().stream().mapToLong(Long::longValue).sum();
    return List.of(new Span(start, Math.toIntExact(end - start), digest));
  }

  static String format(List<Span> spans) {
    return spans.stream()
        .map(span -> span.offset() + ":" + span.count() + ":" + span.digest())
        .collect(joining(" "));
  }

  /** The spans in the answer to an order for a digest. */
  public static List<Span> parse(String answer) {
    return Stream.of(answer.split(" ", -1))
        .filter(span -> !span.isEmpty())
        .map(span -> Stream.of(span.split(":", -1)).mapToLong(Long::parseLong).toArray())
        .map(parts -> new Span(parts[0], Math.toIntExact(parts[1]), parts[2]))
        .toList();
  }
}
