package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.InconsistentEventException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.HdrHistogram.Histogram;

/** What is known of every send, by its value, in four longs each. */
final class Sends {
  static final long NO_OFFSET = Event.SendOk.NO_OFFSET;

  enum State {
    IN_FLIGHT,
    OK,
    FAIL,
    INFO
  }

  /** One process writing to one log, which is the unit of order. */
  record Writer(int process, ObservedLog log) {}

  private static final List<State> STATES = List.of(State.values());

  // The first column is packed: the sequence in its high half, then the writer, then the state.
  private static final int STATE_BITS = 2;
  private static final int STATE_MASK = (1 << STATE_BITS) - 1;
  private static final int PACKED = 0;
  private static final int TIME = 1;
  private static final int ACKED_OFFSET = 2;
  private static final int READ_OFFSET = 3;

  private final LongTable rows = new LongTable(4);
  private final List<Writer> writers = new ArrayList<>();
  private final Map<Writer, Integer> writerIndexes = new HashMap<>();
  private final Histogram latencyMicros = new Histogram(3);
  private long begun;
  private long failed;

  void begin(long timeMicros, Event.Send send, ObservedLog log) {
    long value = send.value();
    if (rows.contains(value)) {
      throw new InconsistentEventException("value " + value + " is sent a second time");
    }
    long writer = writerIndexes.computeIfAbsent(new Writer(send.process(), log), this::register);
    rows.set(value, PACKED, (begun++ << Integer.SIZE) | (writer << STATE_BITS));
    rows.set(value, TIME, timeMicros);
    rows.set(value, ACKED_OFFSET, NO_OFFSET);
    rows.set(value, READ_OFFSET, NO_OFFSET);
  }

  void acknowledge(long timeMicros, Event.SendOk ok) {
    if (ok.offset() < NO_OFFSET) {
      throw new InconsistentEventException("an acknowledged offset is -1 if unknown, never less");
    }
    latencyMicros.recordValue(end(timeMicros, ok.value(), State.OK));
    rows.set(ok.value(), ACKED_OFFSET, ok.offset());
  }

  void fail(long timeMicros, long value) {
    end(timeMicros, value, State.FAIL);
    failed++;
  }

  void giveUp(long timeMicros, long value) {
    end(timeMicros, value, State.INFO);
  }

  boolean wasSentTo(long value, ObservedLog log) {
    return rows.contains(value) && writer(value).log().key() == log.key();
  }

  Writer writer(long value) {
    return writers.get((int) rows.get(value, PACKED) >>> STATE_BITS);
  }

  State state(long value) {
    return STATES.get((int) rows.get(value, PACKED) & STATE_MASK);
  }

  /** How many sends began before this one. */
  long sequence(long value) {
    return rows.get(value, PACKED) >>> Integer.SIZE;
  }

  /** When the send ended, or when it began if it is still in flight. */
  long timeMicros(long value) {
    return rows.get(value, TIME);
  }

  long ackedOffset(long value) {
    return rows.get(value, ACKED_OFFSET);
  }

  /** Where the value was first read, or {@link #NO_OFFSET}. */
  long readOffset(long value) {
    return rows.get(value, READ_OFFSET);
  }

  /** Where the value was acknowledged, or else where it was read, or {@link #NO_OFFSET}. */
  long knownOffset(long value) {
    return ackedOffset(value) == NO_OFFSET ? readOffset(value) : ackedOffset(value);
  }

  void setReadOffset(long value, long offset) {
    rows.set(value, READ_OFFSET, offset);
  }

  void forEachValue(LongConsumer visitor) {
    rows.forEach(visitor);
  }

  long acknowledged() {
    return latencyMicros.getTotalCount();
  }

  long failed() {
    return failed;
  }

  long unknown() {
    return begun - acknowledged() - failed;
  }

  Duration latency(double percentile) {
    return Duration.of(latencyMicros.getValueAtPercentile(percentile), ChronoUnit.MICROS);
  }

  /** Returns how long the send took. */
  private long end(long timeMicros, long value, State outcome) {
    if (!rows.contains(value) || state(value) != State.IN_FLIGHT) {
      throw new InconsistentEventException("no send of value " + value + " is in flight");
    }
    long tookMicros = timeMicros - timeMicros(value);
    rows.set(value, PACKED, rows.get(value, PACKED) | STATES.indexOf(outcome));
    rows.set(value, TIME, timeMicros);
    return tookMicros;
  }

  private int register(Writer writer) {
    writers.add(writer);
    return writers.size() - 1;
  }
}
