package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The producers and consumers of a run, each on a thread of its own. */
public final class Clients implements AutoCloseable {
  private final Recorder recorder;
  private final Progress progress;
  private final List<CompletableFuture<Void>> running = new ArrayList<>();
  private volatile boolean stopping;

  /** Starts the load, on a topic that exists. */
  public Clients(Routine routine) {
    recorder = routine.recorder;
    progress = routine.progress;
    IntStream.range(0, Load.PRODUCERS)
        .forEach(process -> start(() -> new Writer(process, routine)));
    routine.consumers().forEach(this::start);
  }

  public Progress progress() {
    return progress;
  }

  /** Adds changes of the metadata to the load. */
  public void add(TopicChurn churn) {
    start(churn::open);
  }

  private void start(Supplier<Client> client) {
    String name = "chaos-client-" + running.size();
    running.add(
        CompletableFuture.runAsync(() -> run(client), task -> new Thread(task, name).start()));
  }

  private void run(Supplier<Client> opener) {
    try (Client client = opener.get()) {
      while (!stopping) {
        client.step();
      }
    } catch (RuntimeException | InterruptedException e) {
      recorder.record(new Event.Aborted("A client stopped: " + e));
    }
  }

  /** Returns once every operation has ended, even on an interrupted thread. */
  @Override
  public void close() {
    stopping = true;
    running.forEach(CompletableFuture::join);
  }
}
