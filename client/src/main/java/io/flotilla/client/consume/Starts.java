package io.flotilla.client.consume;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.Place;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.link.Failures;
import io.flotilla.client.link.Link;
import io.flotilla.client.link.Messages;
import io.flotilla.v1.GroupServiceGrpc;
import io.flotilla.v1.GroupsProto.GetOffsetsRequest;
import io.flotilla.v1.RecordServiceGrpc;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks up where a consumer starts in each partition, and where it goes on after a deletion. */
final class Starts {
  private static final Logger LOG = LoggerFactory.getLogger(Starts.class);

  private final Link link;
  private final ConsumerOptions options;
  private final Inbox inbox;

  Starts(Link link, ConsumerOptions options, Inbox inbox) {
    this.link = link;
    this.options = options;
    this.inbox = inbox;
  }

  /** Starts the lookups for the cursors that have no position. */
  void lookUpMissing(Collection<Cursor> cursors) {
    long nowNanos = System.nanoTime();
    Map<String, List<Cursor>> byTopic = new HashMap<>();
    for (Cursor cursor : cursors) {
      if (cursor.position() == Cursor.UNKNOWN && cursor.isDue(nowNanos)) {
        byTopic.computeIfAbsent(cursor.partition.topic(), topic -> new ArrayList<>()).add(cursor);
      }
    }
    byTopic.forEach(
        (topic, missing) ->
            await(
                missing,
                startsOf(topic, missing.stream().map(it -> it.partition).toList()),
                Cursor::moveTo));
  }

  /** The group's offsets, and for the partitions that have none, the place in the options. */
  CompletableFuture<Map<TopicPartition, Long>> startsOf(
      String topic, List<TopicPartition> partitions) {
    CompletableFuture<Map<TopicPartition, Long>> committed =
        options.group() == null
            ? completedFuture(Map.of())
            : link.ask(
                    GroupServiceGrpc.getGetOffsetsMethod(),
                    GetOffsetsRequest.newBuilder().setGroup(options.group()).build())
                .thenApply(Messages::offsetsOf);
    return committed.thenCompose(
        known -> {
          List<Integer> rest =
              partitions.stream()
                  .filter(it -> !known.containsKey(it))
                  .map(TopicPartition::partition)
                  .toList();
          return rest.isEmpty()
              ? committed
              : find(topic, rest, options.start())
                  .thenApply(
                      found -> {
                        found.putAll(known);
                        return found;
                      });
        });
  }

  CompletableFuture<Map<TopicPartition, Long>> find(
      String topic, List<Integer> partitions, Place place) {
    return link.ask(
            RecordServiceGrpc.getFindOffsetsMethod(),
            Messages.findOffsets(topic, partitions, place))
        .thenApply(response -> Messages.offsetsOf(topic, response));
  }

  /** Goes on at the oldest record if the cursor is before it, and else fails a poll. */
  void skipDeleted(Cursor outOfRange) {
    TopicPartition partition = outOfRange.partition;
    await(
        List.of(outOfRange),
        find(partition.topic(), List.of(partition.partition()), Place.beginning()),
        (cursor, start) -> {
          if (cursor.position() < start) {
            LOG.warn(
                "The offsets {} to {} of {} were deleted before they were read.",
                cursor.position(),
                start - 1,
                partition);
            cursor.moveTo(start);
          } else {
            throw Failures.ofPoll(
                Failures.refused(
                    FlotillaException.Reason.OFFSET_OUT_OF_RANGE,
                    "Offset %d is past the end of %s: seek to another."
                        .formatted(cursor.position(), partition)),
                partition);
          }
        });
  }

  private void await(
      List<Cursor> cursors,
      CompletableFuture<Map<TopicPartition, Long>> lookup,
      BiConsumer<Cursor, Long> onFound) {
    cursors.forEach(cursor -> cursor.lookup = lookup);
    inbox.after(
        lookup,
        offsets ->
            release(cursors, lookup)
                .forEach(it -> onFound.accept(it, requireNonNull(offsets.get(it.partition)))),
        failure ->
            release(cursors, lookup)
                .forEach(failure.isRetriable() ? Cursor::backOff : it -> it.fail(failure)));
  }

  /** The cursors that no seek has moved in the meantime. */
  private static List<Cursor> release(List<Cursor> cursors, Object lookup) {
    List<Cursor> waiting = cursors.stream().filter(it -> it.lookup == lookup).toList();
    waiting.forEach(cursor -> cursor.lookup = null);
    return waiting;
  }
}
