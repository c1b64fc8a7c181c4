package io.flotilla.node.grpc.call;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * The front's threads beside its event loops. Each starts at its first task, and drops all tasks
 * once it is closed. Their queues are bounded by the limits on calls.
 *
 * @param worker answers the calls that carry no batches, and owns the streams of Consume
 * @param codec decompresses batches, so that no heartbeat waits behind one
 */
public record Threads(ScheduledExecutorService worker, ScheduledExecutorService codec)
    implements AutoCloseable {
  public static Threads create() {
    return new Threads(thread("grpc-worker"), thread("grpc-codec"));
  }

  @Override
  public void close() {
    worker.shutdown();
    codec.shutdown();
  }

  private static ScheduledExecutorService thread(String name) {
    ScheduledThreadPoolExecutor executor =
        new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory(name, true), new ThreadPoolExecutor.DiscardPolicy());
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    return executor;
  }
}
