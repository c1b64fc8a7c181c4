package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * The group workloads. The group stands in for the consumer that follows every key, so a key counts
 * as serving only once the group has committed new records of it.
 */
final class GroupRoutine extends Routine {
  private static final int MEMBERS = 3;
  private static final int AUDITOR = FIRST_FREE_PROCESS + MEMBERS;
  private static final Duration AUDIT_REST = Duration.ofMillis(100);

  GroupRoutine(Load load, Recorder recorder) {
    super(load, recorder);
  }

  @Override
  List<Supplier<Client>> consumers() {
    List<Supplier<Client>> consumers = new ArrayList<>();
    for (int process = FIRST_FREE_PROCESS; process < AUDITOR; process++) {
      int member = process;
      consumers.add(() -> new Lineage(member, this));
    }
    consumers.add(
        () -> {
          Admin admin = load.newAdmin(Integer.MAX_VALUE);
          return Client.repeating(AUDIT_REST, () -> audit(admin), () -> admin.close(Duration.ZERO));
        });
    return consumers;
  }

  /** One new member takes over from the last commits, and has to bring the group to the end. */
  @Override
  public void finish(Duration patience, Backstage backstage) {
    Map<Integer, Long> ends = FinalReader.read(this, patience);
    Map<Integer, Long> offsets = new HashMap<>();
    try (Member member = new Member(FIRST_FREE_PROCESS, this);
        Admin admin = load.newAdmin(Integer.MAX_VALUE)) {
      Wait.until(
          () -> {
            member.work();
            offsets.putAll(audit(admin));
            return offsets.equals(ends);
          },
          patience);
    }
    ends.forEach(
        (key, end) -> {
          if (offsets.getOrDefault(key, 0L) < end) {
            recorder.record(new Event.Stuck(key, offsets.getOrDefault(key, 0L), end));
          }
        });
    backstage.inspectReplicas();
  }

  /** Asks for the group's offsets, and returns none if there is no answer. */
  private Map<Integer, Long> audit(Admin admin) {
    recorder.record(new Event.FetchOffsets(AUDITOR, load.keys()));
    Map<TopicPartition, OffsetAndMetadata> committed;
    try {
      committed =
          admin
              .listConsumerGroupOffsets(load.topic())
              .partitionsToOffsetAndMetadata()
              .toCompletionStage()
              .toCompletableFuture()
              .join();
    } catch (CompletionException noAnswer) {
      return Map.of();
    }
    Map<Integer, Long> offsets = new HashMap<>();
    for (int key : load.keys()) {
      OffsetAndMetadata found = committed.get(load.partition(key));
      long offset = found == null ? 0 : found.offset();
      offsets.put(key, offset);
      recorder.record(new Event.FetchedOffset(AUDITOR, key, offset));
    }
    return offsets;
  }
}
