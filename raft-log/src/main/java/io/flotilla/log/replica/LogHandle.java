package io.flotilla.log.replica;

import io.flotilla.log.AppendOptions;
import io.flotilla.log.EpochEnd;
import io.flotilla.log.LogException;
import io.flotilla.log.LogId;
import io.flotilla.log.LogPolicy;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.segment.DamageException;
import io.flotilla.log.store.StoredLog;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replica as its users see it, from any thread. Reads go straight to the segments, and all else
 * to the host's event loop, which alone calls the methods that are not public.
 */
final class LogHandle implements ReplicatedLog {
  private static final Logger LOG = LoggerFactory.getLogger(LogHandle.class);

  private interface Read<T> {
    T run() throws IOException;
  }

  private final Context context;
  private final StoredLog log;
  private final Replica replica;
  private final Freshness freshness = new Freshness();
  private final Set<Runnable> watchers = ConcurrentHashMap.newKeySet(0);
  private volatile int servingEpoch = -1;
  private volatile boolean closed;
  private volatile boolean hasPolicy;
  private volatile LogPolicy policy = LogPolicy.KEEP_ALL;
  private @Nullable CompletableFuture<Void> handOver;

  LogHandle(Context context, StoredLog log, Replica replica) {
    this.context = context;
    this.log = log;
    this.replica = replica;
  }

  @Override
  public LogId id() {
    return log.id();
  }

  @Override
  public int servingEpoch() {
    return servingEpoch;
  }

  @Override
  public CompletableFuture<Long> append(ByteBuf batch, AppendOptions options, Runnable onRetry) {
    Request request =
        new Request(
            batch,
            options,
            onRetry,
            System.nanoTime() + options.timeout().toNanos(),
            new CompletableFuture<>());
    if (!BatchHeader.isOneBatch(batch) || batch.readableBytes() > MAX_BATCH_BYTES) {
      request.refuse(
          new LogException(
              LogException.Reason.INVALID_BATCH,
              "The bytes are not one record batch of format 2, of at most "
                  + MAX_BATCH_BYTES
                  + " bytes."));
    } else {
      context.loop().run(() -> enqueue(request), () -> request.refuse(HostLoop.stoppedException()));
    }
    return request.result();
  }

  private void enqueue(Request request) {
    Leading leading = replica.serving();
    if (leading == null) {
      request.refuse(Leading.notLeader());
    } else {
      leading.append(request);
    }
  }

  @Override
  public void setPolicy(LogPolicy next) {
    policy = next;
    if (!hasPolicy) {
      hasPolicy = true;
      context.loop().execute(() -> context.compactor().consider(replica));
    }
  }

  boolean hasPolicy() {
    return hasPolicy;
  }

  LogPolicy policy() {
    return policy;
  }

  @Override
  public CompletableFuture<Long> deleteBefore(long offset, Duration timeout) {
    return asLeader(
        (leading, result) -> {
          if (offset < 0 || offset > committedOffset()) {
            result.completeExceptionally(outOfRange(offset));
          } else {
            leading.deleteBefore(offset, timeout, result);
          }
        });
  }

  @Override
  public long startOffset() {
    return log.limits().startOffset();
  }

  @Override
  public long committedOffset() {
    return log.segments().endOffset();
  }

  @Override
  public CompletableFuture<Long> latestOffset() {
    return asLeader(Leading::confirmLatestOffset);
  }

  @Override
  public CompletableFuture<Slice> read(long offset, int maxBytes, boolean atLeastOne) {
    if (offset < startOffset() || offset > log.assignedOffset()) {
      return CompletableFuture.failedFuture(outOfRange(offset));
    }
    if (offset < log.limits().settledOffset() && log.owesCompaction()) {
      return CompletableFuture.failedFuture(
          new LogException(
              LogException.Reason.UNREADABLE,
              "This replica has yet to compact those records, as the others have."));
    }
    boolean trusted = log.health().isReadable() && freshness.isFresh(offset, System.nanoTime());
    boolean verify = offset < committedOffset() && !trusted;
    return read(
        () -> readFrom(offset, maxBytes, atLeastOne, verify),
        verify ? context.readers() : Runnable::run);
  }

  /**
   * Records that were deleted during the read would otherwise look like a gap that compaction left.
   */
  private Slice readFrom(long offset, int maxBytes, boolean atLeastOne, boolean verify)
      throws IOException {
    Slice slice = log.segments().reader().read(offset, maxBytes, atLeastOne, verify);
    if (offset < startOffset()) {
      slice.close();
      throw outOfRange(offset);
    }
    return slice;
  }

  private LogException outOfRange(long offset) {
    return new LogException(
        LogException.Reason.OFFSET_OUT_OF_RANGE,
        "Offset %d is outside the log, which runs from %d to %d."
            .formatted(offset, startOffset(), committedOffset()));
  }

  @Override
  public CompletableFuture<Slice> readAtTimestamp(long timestampMillis, long fromOffset) {
    return read(
        () ->
            log.segments()
                .reader()
                .readAtTimestamp(Math.max(0, timestampMillis), Math.max(fromOffset, startOffset())),
        context.readers());
  }

  /** As {@link StoredLog#readStored}. The caller releases the entries. */
  CompletableFuture<List<Entry>> readEntries(long fromIndex, int maxBytes) {
    return read(() -> log.readStored(fromIndex, maxBytes), context.readers());
  }

  private <T> CompletableFuture<T> read(Read<T> read, Executor executor) {
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      executor.execute(
          () -> {
            try {
              result.complete(read.run());
            } catch (LogException refusal) {
              result.completeExceptionally(refusal);
            } catch (IOException | RuntimeException e) {
              result.completeExceptionally(unreadable(e));
            }
          });
    } catch (RejectedExecutionException stopping) {
      result.completeExceptionally(HostLoop.stoppedException());
    }
    return result;
  }

  private LogException unreadable(Exception cause) {
    if (closed) {
      return Leading.notLeader();
    }
    if (cause instanceof DamageException damage) {
      context.loop().execute(() -> replica.onDamage(damage));
    } else {
      LOG.error("{} cannot be read", log.id(), cause);
    }
    return new LogException(
        LogException.Reason.UNREADABLE, "The log cannot be read: " + cause.getMessage() + ".");
  }

  @Override
  public long bytesFrom(long offset) {
    return log.segments().reader().bytesFrom(offset);
  }

  @Override
  public long maxTimestamp() {
    return log.segments().reader().maxTimestamp();
  }

  @Override
  public int epochAt(long offset) {
    return log.epochs().epochAt(offset);
  }

  @Override
  public EpochEnd endOfEpoch(int epoch) {
    return log.epochs().endOf(epoch, committedOffset());
  }

  @Override
  public void watch(Runnable watcher) {
    watchers.add(watcher);
  }

  @Override
  public void unwatch(Runnable watcher) {
    watchers.remove(watcher);
  }

  @Override
  public CompletableFuture<Void> handOverTo(int nodeId) {
    return asLeader(
        (leading, result) -> {
          if (nodeId == context.self()) {
            result.complete(null);
          } else if (leading.startHandOver(nodeId)) {
            handOver = result;
            context
                .loop()
                .schedule(
                    context.config().electionTimeout(),
                    () ->
                        result.completeExceptionally(
                            new LogException(
                                LogException.Reason.TIMED_OUT,
                                "Node " + nodeId + " did not take over in time.")));
          } else {
            result.completeExceptionally(
                new LogException(
                    LogException.Reason.NOT_ENOUGH_REPLICAS,
                    "Node "
                        + nodeId
                        + " is not in sync, or the log is being handed over already."));
          }
        });
  }

  private <T> CompletableFuture<T> asLeader(BiConsumer<Leading, CompletableFuture<T>> action) {
    return context
        .loop()
        .submit(
            result -> {
              Leading leading = replica.serving();
              if (leading == null) {
                result.completeExceptionally(Leading.notLeader());
              } else {
                action.accept(leading, result);
              }
            });
  }

  boolean isClosed() {
    return closed;
  }

  void handOverFailed() {
    if (handOver != null) {
      handOver.completeExceptionally(
          new LogException(LogException.Reason.UNREACHABLE, "The other node did not take over."));
      handOver = null;
    }
  }

  void otherNodeLeads() {
    if (handOver != null && servingEpoch < 0) {
      handOver.complete(null);
      handOver = null;
    }
  }

  void setServingEpoch(int epoch) {
    servingEpoch = epoch;
    notifyWatchers();
  }

  void committedFrom(long offset) {
    if (offset < committedOffset()) {
      freshness.written(offset, System.nanoTime());
      notifyWatchers();
    }
  }

  void close() {
    closed = true;
    if (handOver != null) {
      handOver.completeExceptionally(Leading.notLeader());
    }
    notifyWatchers();
  }

  void notifyWatchers() {
    if (!watchers.isEmpty()) {
      // A copy, since a watcher may add itself again.
      List.copyOf(watchers).forEach(Runnable::run);
    }
  }
}
