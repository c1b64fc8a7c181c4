package io.flotilla.client.consume;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.link.Failures;
import io.flotilla.client.link.Link;
import io.flotilla.client.link.Routes;
import io.flotilla.v1.RecordServiceGrpc;
import io.flotilla.v1.RecordsProto.FetchRequest;
import io.flotilla.v1.RecordsProto.FetchResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/** Keeps one fetch out to each leader, for all that is read there, while there is room for more. */
final class Fetcher {
  private static final int FETCH_BYTES = 2_000_000;
  private static final int MAX_AHEAD_BYTES = 8 << 20;
  private static final int WAIT_MILLIS = 1_000;

  /** A node that has not answered by now may have frozen, so others are asked who leads. */
  private static final long STALL_NANOS = MILLISECONDS.toNanos(2 * WAIT_MILLIS);

  private static final long TIMEOUT_NANOS = SECONDS.toNanos(30);

  /** The offsets are in the order of the request. */
  private record Fetch(
      Map<Cursor, Long> offsets, CompletableFuture<FetchResponse> call, long sentNanos) {
    boolean covers(List<Cursor> cursors) {
      for (Cursor cursor : cursors) {
        if (offsets.getOrDefault(cursor, Cursor.UNKNOWN) != cursor.fetchOffset()) {
          return false;
        }
      }
      return true;
    }
  }

  private final Link link;
  private final Routes routes;
  private final Inbox inbox;
  private final Cursors cursors;
  private final Map<String, Fetch> underWay = new HashMap<>();
  private final Set<String> refreshing = new HashSet<>();

  Fetcher(Link link, Inbox inbox, Cursors cursors) {
    this.link = link;
    this.routes = new Routes(link, false);
    this.inbox = inbox;
    this.cursors = cursors;
  }

  void fetch() {
    long nowNanos = System.nanoTime();
    long aheadBytes = 0;
    Map<String, List<Cursor>> byLeader = new HashMap<>();
    for (Cursor cursor : cursors.all()) {
      aheadBytes += cursor.paused ? 0 : cursor.bufferedBytes();
      if (!cursor.paused && cursor.position() != Cursor.UNKNOWN && cursor.isDue(nowNanos)) {
        String leader = routes.leader(cursor.partition);
        if (leader == null) {
          refresh(cursor);
        } else {
          byLeader.computeIfAbsent(leader, address -> new ArrayList<>()).add(cursor);
        }
      }
    }
    if (aheadBytes < MAX_AHEAD_BYTES) {
      byLeader.forEach((address, wanted) -> fetch(address, wanted, nowNanos));
    }
  }

  void close() {
    underWay.values().forEach(fetch -> fetch.call().cancel(false));
  }

  private void fetch(String address, List<Cursor> wanted, long nowNanos) {
    Fetch running = underWay.get(address);
    if (running != null && (running.call().isDone() || running.covers(wanted))) {
      if (!running.call().isDone() && nowNanos - running.sentNanos() > STALL_NANOS) {
        link.nodes().avoid(address);
        wanted.forEach(this::refresh);
      }
      return;
    }
    if (running != null) {
      // After a seek or a resume, nothing should wait for the other partitions to get records.
      running.call().cancel(false);
    }
    // A response has room for only some partitions, and any order that varies starves none.
    Collections.shuffle(wanted, ThreadLocalRandom.current());
    Map<Cursor, Long> offsets = new LinkedHashMap<>();
    FetchRequest.Builder request =
        FetchRequest.newBuilder().setMaxBytes(FETCH_BYTES).setMaxWaitMillis(WAIT_MILLIS);
    for (Cursor cursor : wanted) {
      if (cursor.topicId.isEmpty()) {
        cursor.topicId = requireNonNull(routes.known(cursor.partition.topic())).id();
      }
      offsets.put(cursor, cursor.fetchOffset());
      request.addPartsBuilder().setPartition(cursor.ref()).setOffset(cursor.fetchOffset());
    }
    Fetch fetch =
        new Fetch(
            offsets,
            link.askAt(address, RecordServiceGrpc.getFetchMethod(), request.build(), TIMEOUT_NANOS),
            nowNanos);
    underWay.put(address, fetch);
    inbox.after(
        fetch.call(),
        response -> {
          underWay.remove(address, fetch);
          take(fetch, response.getPartsList().iterator());
        },
        failure -> {
          underWay.remove(address, fetch);
          wanted.forEach(cursor -> failed(cursor, failure));
        });
  }

  private void take(Fetch fetch, Iterator<FetchResponse.Part> parts) {
    fetch
        .offsets()
        .forEach(
            (cursor, offset) -> {
              FetchResponse.Part part = parts.next();
              if (cursor.fetchOffset() != offset) {
                return;
              }
              if (part.hasFailure()) {
                failed(cursor, Failures.of(part.getFailure()));
              } else {
                cursor.fetched(part);
              }
            });
  }

  private void failed(Cursor cursor, FlotillaException failure) {
    if (failure.isRetriable() || failure.reason() == Reason.UNKNOWN_TOPIC) {
      cursor.backOff();
      refresh(cursor);
    } else {
      cursor.fail(failure);
    }
  }

  private void refresh(Cursor asking) {
    String topic = asking.partition.topic();
    if (refreshing.add(topic)) {
      inbox.after(
          routes.refresh(topic),
          view ->
              failIfGone(
                  topic,
                  it ->
                      it.partition.partition() >= view.leaders().size()
                          || !(it.topicId.isEmpty() || it.topicId.equals(view.id()))),
          failure -> failIfGone(topic, any -> !failure.isRetriable()));
    }
  }

  private void failIfGone(String topic, Predicate<Cursor> isGone) {
    refreshing.remove(topic);
    for (Cursor cursor : cursors.all()) {
      if (cursor.partition.topic().equals(topic) && isGone.test(cursor)) {
        cursor.fail(
            Failures.refused(
                Reason.UNKNOWN_TOPIC,
                cursor.partition
                    + " does not exist, or its topic was deleted while it was being read."));
      }
    }
  }
}
