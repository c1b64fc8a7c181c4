package io.flotilla.node.cluster.core;

import io.flotilla.log.AppendOptions;
import io.flotilla.log.LogException;
import io.flotilla.log.LogException.Reason;
import io.flotilla.log.LogId;
import io.flotilla.log.LogPolicy;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.host.LogHost;
import io.netty.buffer.ByteBuf;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** A real host, with the accidents of a failover on demand. */
final class MeddlingHost {
  /** The next call takes effect, and its caller hears that the node is unreachable. */
  final AtomicBoolean loseNextReply = new AtomicBoolean();

  /** The next append is reported as timed out, and then lands just ahead of the one after it. */
  final AtomicBoolean delayNextAppend = new AtomicBoolean();

  /** While it is set, no call arrives. */
  final AtomicBoolean cutOff = new AtomicBoolean();

  /** Each policy that a partition's log was given. */
  final List<LogPolicy> policies = new CopyOnWriteArrayList<>();

  final List<LogId> created = new CopyOnWriteArrayList<>();

  private final AtomicReference<Runnable> delayed = new AtomicReference<>(() -> {});

  private interface Meddler {
    Object handle(String method, Object[] arguments, Callable<Object> real) throws Exception;
  }

  LogHost around(LogHost host) {
    return proxy(
        LogHost.class,
        host,
        (method, arguments, real) -> {
          if (method.equals("call") && loseNextReply.getAndSet(false)) {
            return ((CompletableFuture<?>) real.call()).thenCompose(it -> fail(Reason.UNREACHABLE));
          }
          if (method.equals("call") && cutOff.get()) {
            return fail(Reason.UNREACHABLE);
          }
          if (method.equals("log") && real.call() instanceof ReplicatedLog log) {
            return around(log);
          }
          if (method.equals("create")) {
            created.add((LogId) arguments[0]);
            return ((CompletableFuture<?>) real.call()).thenApply(it -> around((ReplicatedLog) it));
          }
          return real.call();
        });
  }

  private ReplicatedLog around(ReplicatedLog log) {
    return proxy(
        ReplicatedLog.class,
        log,
        (method, arguments, real) -> {
          if (method.equals("setPolicy") && !log.id().isVital()) {
            policies.add((LogPolicy) arguments[0]);
          }
          if (method.equals("append")) {
            if (delayNextAppend.getAndSet(false)) {
              delayed.set(() -> log.append((ByteBuf) arguments[0], (AppendOptions) arguments[1]));
              return fail(Reason.TIMED_OUT);
            }
            delayed.getAndSet(() -> {}).run();
          }
          return real.call();
        });
  }

  private static CompletableFuture<Object> fail(Reason reason) {
    return CompletableFuture.failedFuture(new LogException(reason, "The test wants it so."));
  }

  private static <T> T proxy(Class<T> type, T target, Meddler meddler) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) ->
                meddler.handle(
                    method.getName(), arguments, () -> method.invoke(target, arguments))));
  }
}
