package io.flotilla.client;

import static java.util.Objects.requireNonNull;

import io.flotilla.client.admin.GrpcAdmin;
import io.flotilla.client.consume.GrpcConsumer;
import io.flotilla.client.link.Link;
import io.flotilla.client.produce.GrpcProducer;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A connection to a Flotilla cluster, and the source of producers, consumers and the admin client.
 * Safe to use from any number of threads. One is enough for an application: all that it makes share
 * one network thread, and one connection to each node.
 */
public final class FlotillaClient implements AutoCloseable {
  private final Link link;

  /** How to end each thing that was made and is still open. */
  private final Set<Runnable> open = ConcurrentHashMap.newKeySet();

  private final Set<WorkerPool> pools = ConcurrentHashMap.newKeySet();

  private FlotillaClient(Link link) {
    this.link = link;
  }

  /**
   * Connects with the default options.
   *
   * @param bootstrap the gRPC {@code host:port} of one or more nodes, with commas between them
   * @throws FlotillaException with the reason {@code UNREACHABLE} if no node answers in time
   */
  public static FlotillaClient connect(String bootstrap) {
    return connect(ClientOptions.of(bootstrap));
  }

  /** The same with other options. */
  public static FlotillaClient connect(ClientOptions options) {
    return new FlotillaClient(Link.connect(options));
  }

  /** A new producer with the default options, which lose no acknowledged record. */
  public Producer producer() {
    return producer(ProducerOptions.defaults());
  }

  public Producer producer(ProducerOptions options) {
    link.checkOpen();
    GrpcProducer producer = new GrpcProducer(link, options);
    keep(producer::close, producer.closed());
    return producer;
  }

  public Consumer consumer(ConsumerOptions options) {
    link.checkOpen();
    GrpcConsumer consumer = new GrpcConsumer(link, options);
    keep(consumer::abandon, consumer.closed());
    return consumer;
  }

  /** Starts to process the records of some topics on a pool of threads. */
  public WorkerPool process(
      Collection<String> topics, WorkOptions options, WorkerPool.Handler handler) {
    link.checkOpen();
    requireNonNull(handler, "handler");
    GrpcConsumer consumer = new GrpcConsumer(link, options.consumer().withAutoCommit(false));
    Anchors anchors = new Anchors(consumer, consumer::knownPositions, options.consumer().start());
    WorkerPool pool = WorkerPool.start(consumer, anchors, topics, options, handler);
    pools.add(pool);
    pool.stopped().whenComplete((done, failure) -> pools.remove(pool));
    return pool;
  }

  public Admin admin() {
    return new GrpcAdmin(link);
  }

  /**
   * Closes all that is still open. Pools finish what they have started, and producers flush. A
   * consumer leaves its group without a commit, since its thread may be in the middle of a record.
   */
  @Override
  public void close() {
    link.loop().checkMayBlock();
    try (link) {
      // Their handlers may be using the producers.
      pools.forEach(WorkerPool::stop);
      open.forEach(Runnable::run);
    }
  }

  private void keep(Runnable closer, CompletableFuture<?> closed) {
    open.add(closer);
    closed.thenRun(() -> open.remove(closer));
  }
}
