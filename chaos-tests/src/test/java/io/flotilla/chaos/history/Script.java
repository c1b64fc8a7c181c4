package io.flotilla.chaos.history;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A small history of one partition, told event by event. Each event takes a millisecond. */
public final class Script {
  public static final int PRODUCER = 0;
  public static final int CONSUMER = 1;

  private record Timed(long micros, Event event) {}

  private final Header header;
  private final List<Timed> events = new ArrayList<>();
  private long nowMicros;

  public Script(Header header) {
    this.header = header;
  }

  public Script(Acks acks) {
    this(new Header(Workload.APPEND, ClientChoice.BOTH, "kill", 7, acks, 3, 1, 10_000));
  }

  public Script(Workload workload) {
    this(new Header(workload, ClientChoice.BOTH, "kill", 7, Acks.ALL, 3, 1, 10_000));
  }

  /** Value 100 is acknowledged at offset 0, and then a fault comes and goes. */
  public static Script afterFault(Acks acks) {
    return new Script(acks).acked(100, 0).fault(1, "kill");
  }

  public Script then(Event... more) {
    for (Event event : more) {
      nowMicros += 1000;
      events.add(new Timed(nowMicros, event));
    }
    return this;
  }

  public Script waitSeconds(long seconds) {
    nowMicros += seconds * 1_000_000;
    return this;
  }

  public Script send(long value) {
    return then(new Event.Send(PRODUCER, 0, value));
  }

  /** At acks=0 the offset is left out, as a producer never learns it. */
  public Script acked(long value, long offset) {
    long told = header.acks() == Acks.NONE ? Event.SendOk.NO_OFFSET : offset;
    return send(value).then(new Event.SendOk(value, told));
  }

  public Script poll(long offset, long... values) {
    return pollBy(CONSUMER, Event.Run.of(0, offset, values));
  }

  public Script pollBy(int process, Event.Run... runs) {
    return then(new Event.Poll(process), new Event.PollOk(process, List.of(runs)));
  }

  public Script fault(int id, String name) {
    return then(
        new Event.FaultStart(id, name, List.of(2)),
        new Event.FaultEffect(id, true, "the process ended"),
        new Event.FaultStop(id));
  }

  public Script heal() {
    return then(new Event.Healed(), new Event.Serving(0));
  }

  public Script finalRecords(long offset, long... values) {
    return then(new Event.FinalRecords(Event.Run.of(0, offset, values)));
  }

  /** Heals, and reads a whole log with these values. */
  public Script endWith(long... values) {
    return heal().finalRecords(0, values).then(new Event.FinalRead(0, true));
  }

  /** Writes the history to a new file in a folder. */
  public Path write(Path folder) throws IOException {
    Path file = Files.createTempFile(folder, "history", ".jsonl");
    AtomicLong clock = new AtomicLong();
    try (Recorder recorder = Recorder.create(file, header, clock::get)) {
      for (Timed timed : events) {
        clock.set(timed.micros());
        recorder.record(timed.event());
      }
    }
    return file;
  }
}
