package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Stock consumers of one topic, each on a thread of its own. They pause what they are given, so
 * that the coordinator is measured and not the fetches. For use from one thread.
 */
final class Members implements AutoCloseable {
  private final String topic;
  private final List<Member> members = new ArrayList<>();
  private final AtomicInteger changes = new AtomicInteger();
  private final Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();

  Members(String topic) {
    this.topic = topic;
  }

  void join(Consumer<?, ?> consumer) {
    Member member = new Member(consumer);
    members.add(member);
    member.thread.start();
  }

  void dismissOne() throws InterruptedException {
    Member member = members.remove(members.size() - 1);
    member.consumer.wakeup();
    member.thread.join();
  }

  /** How often a member has been told of an assignment, a revocation or a loss. */
  int changes() {
    return changes.get();
  }

  /** Waits until each partition has one owner, and no member has two more than another. */
  void awaitEvenShares(int partitions) {
    awaitThat(
        () -> {
          var shares = members.stream().mapToInt(it -> it.owned.size()).summaryStatistics();
          return shares.getSum() == partitions
              && shares.getMax() - shares.getMin() <= 1
              && members.stream().flatMap(it -> it.owned.stream()).distinct().count() == partitions;
        });
  }

  void awaitAllBusy() {
    awaitThat(() -> members.stream().noneMatch(it -> it.owned.isEmpty()));
  }

  private void awaitThat(Callable<Boolean> condition) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(10))
        .failFast(() -> assertThat(failures).isEmpty())
        .until(condition);
  }

  @Override
  public void close() {
    members.forEach(it -> it.consumer.wakeup());
    awaitThat(() -> members.stream().noneMatch(it -> it.thread.isAlive()));
    assertThat(failures).isEmpty();
  }

  private final class Member implements ConsumerRebalanceListener {
    private final Consumer<?, ?> consumer;
    private final Set<TopicPartition> owned = ConcurrentHashMap.newKeySet();
    private final Thread thread = new Thread(this::run, "member");

    Member(Consumer<?, ?> consumer) {
      this.consumer = consumer;
    }

    private void run() {
      try (consumer) {
        consumer.subscribe(List.of(topic), this);
        pollUntilWoken();
      } catch (RuntimeException e) {
        failures.add(e);
      }
    }

    private void pollUntilWoken() {
      try {
        while (true) {
          consumer.poll(Duration.ofSeconds(5));
        }
      } catch (WakeupException dismissed) {
        owned.clear();
      }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      consumer.pause(partitions);
      owned.addAll(partitions);
      changes.incrementAndGet();
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      owned.removeAll(partitions);
      changes.incrementAndGet();
    }
  }
}
