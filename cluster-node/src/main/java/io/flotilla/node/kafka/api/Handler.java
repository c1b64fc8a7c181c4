package io.flotilla.node.kafka.api;

import io.flotilla.node.kafka.wire.Request;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/** Answers one API on one connection, in the versions that it declares. */
abstract class Handler<Q extends ApiMessage> {
  private static final int MAX_TIMEOUT_MILLIS = 120_000;

  private final ApiKeys api;
  private final Class<Q> requestType;
  private final short minVersion;
  private final short maxVersion;

  Handler(ApiKeys api, Class<Q> requestType, int minVersion, int maxVersion) {
    this.api = api;
    this.requestType = requestType;
    this.minVersion = (short) minVersion;
    this.maxVersion = (short) maxVersion;
  }

  abstract CompletableFuture<? extends ApiMessage> answer(Q body, Request request);

  /** What waits only because the client asked it to should complete now. */
  void stopWaiting() {}

  /** The connection has closed. */
  void close() {}

  short advertisedMinVersion() {
    return minVersion;
  }

  final CompletableFuture<? extends ApiMessage> serve(Request request) {
    return answer(requestType.cast(request.body()), request);
  }

  final ApiKeys api() {
    return api;
  }

  final short maxVersion() {
    return maxVersion;
  }

  final boolean serves(short version) {
    return version >= minVersion && version <= maxVersion;
  }

  /** A request holds memory while it waits, so no client may ask for an endless wait. */
  static Duration boundedTimeout(int timeoutMillis) {
    return Duration.ofMillis(Math.max(0, Math.min(timeoutMillis, MAX_TIMEOUT_MILLIS)));
  }

  /** The values that occur more than once. */
  static <T> Set<T> repeated(Stream<T> values) {
    Set<T> seen = new HashSet<>();
    return values.filter(value -> !seen.add(value)).collect(Collectors.toSet());
  }
}
