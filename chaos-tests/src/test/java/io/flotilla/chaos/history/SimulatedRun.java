package io.flotilla.chaos.history;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Writes the history of an imagined cluster, of any length, for tests and to time the checker. Four
 * producers keep many sends in flight, a consumer polls everything, and in each fault sends time
 * out, are refused, or, if asked for, are acknowledged and then lost.
 */
public final class SimulatedRun {
  private static final int PARTITIONS = 6;
  private static final int PRODUCERS = 4;
  private static final int CONSUMER = PRODUCERS;
  private static final int IN_FLIGHT = 40;
  private static final int SENDS_PER_POLL = 200;
  private static final int RECORDS_PER_RUN = 500;
  private static final int SENDS_PER_ROUND = 20_000;
  private static final int SENDS_PER_FAULT = 2_000;
  private static final List<String> FAULTS = List.of("kill", "pause", "power-loss");

  private final Random random;
  private final double lossRate;
  private final List<LongArrayList> logs =
      Stream.generate(LongArrayList::new).limit(PARTITIONS).toList();
  private final int[] polledEnds = new int[PARTITIONS];
  private final Deque<Event.Send> inFlight = new ArrayDeque<>();
  private final Recorder recorder;
  private long nowMicros;
  private boolean faulty;
  private long lost;

  private SimulatedRun(Path file, Acks acks, long seed, double lossRate) throws IOException {
    this.random = new Random(seed);
    this.lossRate = lossRate;
    Header header =
        new Header(
            Workload.APPEND, ClientChoice.BOTH, "simulated", seed, acks, 3, PARTITIONS, 30_000);
    this.recorder = Recorder.create(file, header, () -> nowMicros);
  }

  /** Takes a file and a number of sends, and writes a valid history. */
  public static void main(String[] arguments) throws IOException {
    write(Path.of(arguments[0]), Acks.ALL, 1, Long.parseLong(arguments[1]), 0);
  }

  /**
   * Writes a history.
   *
   * @param lossRate the share of the writes acknowledged during a fault that the log then lacks
   * @return how many writes were lost
   */
  public static long write(Path file, Acks acks, long seed, long sends, double lossRate)
      throws IOException {
    SimulatedRun run = new SimulatedRun(file, acks, seed, lossRate);
    try (run.recorder) {
      run.load(sends);
      run.finish();
    }
    return run.lost;
  }

  private void load(long sends) {
    recorder.record(new Event.Assign(CONSUMER, List.of(0, 1, 2, 3, 4, 5)));
    for (long value = 0; value < sends; value++) {
      nowMicros += random.nextInt(faulty ? 2000 : 400);
      injectFaults(value);
      Event.Send send =
          new Event.Send(random.nextInt(PRODUCERS), random.nextInt(PARTITIONS), value);
      recorder.record(send);
      inFlight.add(send);
      if (inFlight.size() > IN_FLIGHT) {
        complete(inFlight.remove());
      }
      if (value % SENDS_PER_POLL == 0) {
        poll();
      }
    }
    inFlight.forEach(this::complete);
  }

  private void injectFaults(long value) {
    int id = (int) (value / SENDS_PER_ROUND);
    if (value % SENDS_PER_ROUND == SENDS_PER_ROUND / 2) {
      faulty = true;
      String name = FAULTS.get(random.nextInt(FAULTS.size()));
      recorder.record(new Event.FaultStart(id, name, List.of(1 + random.nextInt(3))));
      recorder.record(new Event.FaultEffect(id, true, "the node stopped answering"));
    } else if (value % SENDS_PER_ROUND == SENDS_PER_ROUND / 2 + SENDS_PER_FAULT) {
      faulty = false;
      recorder.record(new Event.FaultStop(id));
    }
  }

  private void complete(Event.Send send) {
    LongArrayList log = logs.get(send.key());
    if (faulty && random.nextInt(10) == 0) {
      recorder.record(new Event.SendFail(send.value(), "NOT_ENOUGH_REPLICAS"));
    } else if (faulty && random.nextInt(4) == 0) {
      recorder.record(new Event.SendInfo(send.value(), "timed out"));
      if (random.nextBoolean()) {
        log.add(send.value());
      }
    } else {
      recorder.record(new Event.SendOk(send.value(), log.size()));
      if (faulty && random.nextDouble() < lossRate) {
        lost++;
      } else {
        log.add(send.value());
      }
    }
  }

  private void poll() {
    Event.Run[] runs = new Event.Run[PARTITIONS];
    for (int key = 0; key < PARTITIONS; key++) {
      runs[key] = run(key, polledEnds[key]);
      polledEnds[key] = (int) runs[key].end();
    }
    recorder.record(new Event.Poll(CONSUMER));
    recorder.record(new Event.PollOk(CONSUMER, List.of(runs)));
  }

  private void finish() {
    recorder.record(new Event.Healed());
    nowMicros += 800_000;
    for (int key = 0; key < PARTITIONS; key++) {
      recorder.record(new Event.Serving(key));
      for (int offset = 0; offset < logs.get(key).size(); offset += RECORDS_PER_RUN) {
        recorder.record(new Event.FinalRecords(run(key, offset)));
      }
      recorder.record(new Event.FinalRead(key, true));
    }
  }

  private Event.Run run(int key, int offset) {
    LongArrayList log = logs.get(key);
    int end = Math.min(log.size(), offset + RECORDS_PER_RUN);
    return new Event.Run(key, offset, log.subList(offset, end));
  }
}
