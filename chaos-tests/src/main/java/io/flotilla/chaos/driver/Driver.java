package io.flotilla.chaos.driver;

import io.flotilla.chaos.history.Workload;
import java.time.Duration;

/** One client library, set up for a run's topic. */
public interface Driver {
  /** With both libraries, the seed decides which has the even processes. */
  static Driver of(Load load, int process) {
    return switch (load.client()) {
      case KAFKA -> new KafkaDriver(load);
      case FLOTILLA -> new FlotillaDriver(load);
      case BOTH ->
          (process + load.seed()) % 2 == 0 ? new KafkaDriver(load) : new FlotillaDriver(load);
    };
  }

  /** Only Kafka's client speaks the classic protocol. */
  static Driver ofMember(Load load, int process) {
    return load.workload() == Workload.CLASSIC_GROUP ? new KafkaDriver(load) : of(load, process);
  }

  Sink openSink();

  /**
   * Opens a consumer that has no keys yet.
   *
   * @param fetchBytes how much to fetch of a key at a time, if the library lets one choose
   * @param patience how long a question about offsets may take
   */
  Source openSource(int fetchBytes, Duration patience);

  /** Joins the group that is named after the topic. It starts a key without an offset at 0. */
  Seat join(int process, Seat.Listener listener);
}
