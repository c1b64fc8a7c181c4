package io.flotilla.chaos.driver;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.history.Event;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.RebalanceListener;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.consume.GrpcConsumer;
import io.flotilla.client.link.Link;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Flotilla's consumer, in the run's group. It holds the consumer's link itself, since a {@code
 * FlotillaClient} has no way to close without leaving the group.
 */
final class FlotillaSeat implements Seat {
  private static final Set<Reason> REBALANCED =
      Set.of(Reason.MEMBER_FENCED, Reason.STALE_MEMBER_EPOCH);

  private record Connection(Link link, Consumer consumer) {}

  private final FlotillaDriver driver;
  private final int process;
  private final Listener listener;

  /** A member may be born while every node is down, so its polls connect. */
  private @Nullable Connection connection;

  FlotillaSeat(FlotillaDriver driver, int process, Listener listener) {
    this.driver = driver;
    this.process = process;
    this.listener = listener;
  }

  @Override
  public List<Fetched> poll(Duration timeout) {
    if (connection == null) {
      connection = connect();
    }
    return FlotillaDriver.fetched(connection.consumer.poll(timeout));
  }

  @Override
  public int generation() {
    return connection == null ? 0 : connection.consumer.memberEpoch();
  }

  @Override
  public Event commit(Map<Integer, Long> offsets) {
    Map<TopicPartition, Long> request = new HashMap<>();
    offsets.forEach((key, at) -> request.put(driver.partition(key), at));
    try {
      requireNonNull(connection).consumer.commit(request);
      return new Event.CommitOk(process);
    } catch (FlotillaException e) {
      if (!e.isRetriable() && !REBALANCED.contains(e.reason())) {
        throw e;
      }
      return e.isOutcomeUnknown()
          ? new Event.CommitInfo(process, e.reason().name())
          : new Event.CommitFail(process, e.reason().name());
    }
  }

  @Override
  public void leave() {
    try {
      if (connection != null) {
        connection.consumer.close();
      }
    } finally {
      vanish();
    }
  }

  @Override
  public void vanish() {
    if (connection != null) {
      connection.link.close();
    }
  }

  private Connection connect() {
    Load load = driver.load();
    Link link;
    try {
      link = Link.connect(driver.options().withConnectTimeout(load.requestTimeout()));
    } catch (FlotillaException unreachable) {
      throw new PollException(unreachable, Map.of(), false);
    }
    Consumer consumer =
        new GrpcConsumer(
            link,
            ConsumerOptions.inGroup(load.topic())
                .withAutoCommit(false)
                .withMaxPollRecords(Load.MAX_POLL_RECORDS)
                .withMaxPollInterval(load.pollInterval()));
    consumer.subscribe(List.of(load.topic()), new Rebalances(listener));
    return new Connection(link, consumer);
  }

  private record Rebalances(Listener listener) implements RebalanceListener {
    @Override
    public void onAssigned(Set<TopicPartition> partitions) {
      listener.assigned(keysOf(partitions));
    }

    @Override
    public void onRevoked(Set<TopicPartition> partitions) {
      listener.revoked(keysOf(partitions));
    }

    @Override
    public void onLost(Set<TopicPartition> partitions) {
      listener.lost(keysOf(partitions));
    }

    private static List<Integer> keysOf(Set<TopicPartition> partitions) {
      return partitions.stream().map(TopicPartition::partition).sorted().toList();
    }
  }
}
