package io.flotilla.chaos.client;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.chaos.history.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * One member of the run's group, from its join to its end. It commits what it has polled, and once
 * more before it gives a key up. It belongs to one thread.
 */
final class Member implements ConsumerRebalanceListener, AutoCloseable {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

  private final int process;
  private final Routine routine;
  private final Load load;
  private final Recorder recorder;
  private final KafkaConsumer<Long, Long> consumer;
  private final Set<Integer> owned = new TreeSet<>();

  /** The keys whose first records, still to come, show from which offset the member resumes. */
  private final Set<Integer> resuming = new HashSet<>();

  private final List<Event.Run> uncommitted = new ArrayList<>();
  private Event.@Nullable Owns announced;

  Member(int process, Routine routine) {
    this.process = process;
    this.routine = routine;
    load = routine.load;
    recorder = routine.recorder;
    consumer = load.newConsumer(1 << 20, settings());
    consumer.subscribe(List.of(load.topic()), this);
  }

  /** A classic group is cooperative at odd seeds, and its last process is a static member. */
  private Map<String, Object> settings() {
    Map<String, Object> settings = new HashMap<>();
    int timeoutMillis = (int) load.failureTimeout().toMillis();
    settings.put(ConsumerConfig.GROUP_ID_CONFIG, load.topic());
    settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    settings.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, 12 * timeoutMillis);
    if (load.workload() == Workload.CONSUMER_GROUP) {
      settings.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "consumer");
      return settings;
    }
    settings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 4 * timeoutMillis);
    settings.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, timeoutMillis / 2);
    settings.put(
        ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
        List.of(load.seed() % 2 == 0 ? RangeAssignor.class : CooperativeStickyAssignor.class));
    if (process == GroupRoutine.LAST_MEMBER) {
      settings.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, "process-" + process);
    }
    return settings;
  }

  /** Commits before it polls, so a member that is killed has always left some work undone. */
  void work() {
    commit();
    List<Event.Run> runs = Runs.of(consumer.poll(POLL_TIMEOUT), routine);
    Event.Owns owns =
        new Event.Owns(process, consumer.groupMetadata().generationId(), List.copyOf(owned));
    // A member that was fenced has no generation, and learns only later that its keys are lost.
    if (owns.generation() > 0 && !owns.equals(announced)) {
      announced = owns;
      recorder.record(owns);
    }
    for (Event.Run run : runs) {
      if (resuming.remove(run.key())) {
        recorder.record(new Event.FetchedOffset(process, run.key(), run.offset()));
      }
    }
    // Keys come and go during the call, so the poll is recorded as if it had begun after that.
    recorder.record(new Event.Poll(process));
    recorder.record(new Event.PollOk(process, runs));
    uncommitted.addAll(runs);
  }

  private void commit() {
    if (uncommitted.isEmpty()) {
      return;
    }
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    uncommitted.forEach(
        run -> offsets.put(load.partition(run.key()), new OffsetAndMetadata(run.end())));
    List<Event.Position> positions = new ArrayList<>();
    offsets.forEach((key, at) -> positions.add(new Event.Position(key.partition(), at.offset())));
    recorder.record(new Event.Commit(process, positions));
    try {
      consumer.commitSync(offsets, load.requestTimeout());
      recorder.record(new Event.CommitOk(process));
      uncommitted.forEach(routine.progress::read);
      uncommitted.clear();
    } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
      recorder.record(new Event.CommitInfo(process, e.getClass().getSimpleName()));
    }
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    List<Integer> gained = keysOf(partitions);
    if (!gained.isEmpty()) {
      owned.addAll(gained);
      resuming.addAll(gained);
      recorder.record(new Event.Assign(process, List.copyOf(owned)));
      recorder.record(new Event.FetchOffsets(process, gained));
    }
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    commit();
    onPartitionsLost(partitions);
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    List<Integer> lost = keysOf(partitions);
    lost.forEach(owned::remove);
    uncommitted.removeIf(run -> lost.contains(run.key()));
  }

  /** To the group this is a crash: connections close, with no commit and no farewell. */
  void kill() {
    uncommitted.clear();
    consumer.close(
        CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP)
            .withTimeout(Duration.ZERO));
    recorder.record(new Event.MemberEnded(process, true));
  }

  @Override
  public void close() {
    commit();
    uncommitted.clear();
    consumer.close(CloseOptions.timeout(load.requestTimeout()));
    recorder.record(new Event.MemberEnded(process, false));
  }

  private static List<Integer> keysOf(Collection<TopicPartition> partitions) {
    return partitions.stream().map(TopicPartition::partition).sorted().toList();
  }
}
