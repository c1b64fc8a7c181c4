package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Driver;
import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.driver.Sink;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A producer that sends at a steady rate, and does not wait for answers. */
final class Writer implements Client {
  private static final long TICK_MILLIS = 20;

  /** Each send blocks while the topic is unknown, and a backlog of those must not delay a stop. */
  private static final long LONGEST_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Sends that a stall has put off are made up for, up to this many seconds' worth. */
  private static final int BACKLOG_SECONDS = 5;

  private final Routine routine;

  private final Recorder recorder;
  private final Progress progress;
  private final Generator generator;
  private final Sink sink;
  private final double sendsPerSecond;
  private final Semaphore window;
  private long lastTickNanos = System.nanoTime();
  private double due;

  Writer(int process, Routine routine) {
    this.routine = routine;
    Load load = routine.load;
    recorder = routine.recorder;
    progress = routine.progress;
    generator = new Generator(load.seed(), process, load.partitions());
    sendsPerSecond = (double) load.rate() / Load.PRODUCERS;
    window = new Semaphore((int) Math.ceil(sendsPerSecond * BACKLOG_SECONDS));
    sink = Driver.of(load, process).openSink();
  }

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(TICK_MILLIS);
    long now = System.nanoTime();
    double seconds = (now - lastTickNanos) / (double) TimeUnit.SECONDS.toNanos(1);
    lastTickNanos = now;
    due = Math.min(due + seconds * sendsPerSecond, sendsPerSecond * BACKLOG_SECONDS);
    for (; due >= 1 && System.nanoTime() - now < LONGEST_STEP_NANOS && window.tryAcquire(); due--) {
      Event.Send send = generator.nextSend();
      progress.sent(send);
      recorder.record(send);
      sink.send(send, routine.contentOf(send), end -> ended(send, end));
    }
  }

  private void ended(Event.Send send, Event end) {
    recorder.record(end);
    if (end instanceof Event.SendOk) {
      progress.acknowledge(send);
    }
    window.release();
  }

  @Override
  public void close() {
    sink.close();
  }
}
