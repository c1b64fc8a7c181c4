package io.flotilla.bench.cluster;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A cluster with default settings, in a folder of its own. Node ids start at 1. */
public interface Brokers extends AutoCloseable {
  int size();

  /** The {@code host:port} of a node's Kafka listener. */
  String address(int id);

  /** Empty while the node is down. */
  Optional<ProcessHandle> process(int id);

  /** Starts the nodes that are down, with their data. They may not serve yet when it returns. */
  void start();

  default List<Integer> ids() {
    return IntStream.rangeClosed(1, size()).boxed().toList();
  }

  default String bootstrap() {
    return ids().stream().map(this::address).collect(Collectors.joining(","));
  }

  default List<ProcessHandle> processes() {
    return ids().stream().flatMap(id -> process(id).stream()).toList();
  }

  /** Sends SIGTERM, and returns once the node has exited. */
  default void stop(int id) {
    end(id, ProcessHandle::destroy);
  }

  /** Sends SIGKILL, and returns once the node is gone. */
  default void kill(int id) {
    end(id, ProcessHandle::destroyForcibly);
  }

  @Override
  default void close() {
    ids().forEach(this::kill);
  }

  private void end(int id, Consumer<ProcessHandle> signal) {
    process(id).ifPresent(signal);
    Patience.await("node " + id + " to exit", () -> process(id).isEmpty());
  }
}
