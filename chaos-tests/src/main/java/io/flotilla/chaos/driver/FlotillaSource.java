package io.flotilla.chaos.driver;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.Place;
import io.flotilla.client.TopicPartition;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Flotilla's consumer, in no group. */
final class FlotillaSource implements Source {
  private final FlotillaDriver driver;
  private final FlotillaClient client;
  private final Consumer consumer;

  FlotillaSource(FlotillaDriver driver, FlotillaClient client) {
    this.driver = driver;
    this.client = client;
    consumer =
        client.consumer(
            ConsumerOptions.alone()
                .withSkipDeleted(false)
                .withMaxPollRecords(Load.MAX_POLL_RECORDS));
  }

  @Override
  public void assign(Collection<Integer> keys) {
    consumer.assign(keys.stream().map(driver::partition).toList());
  }

  @Override
  public void seek(int key, long offset) {
    consumer.seek(driver.partition(key), Place.offset(offset));
  }

  @Override
  public List<Fetched> poll(Duration timeout) {
    try {
      return FlotillaDriver.fetched(consumer.poll(timeout));
    } catch (FlotillaException e) {
      if (e.reason() != FlotillaException.Reason.OFFSET_OUT_OF_RANGE) {
        throw new PollException(e, Map.of(), false);
      }
      int key = e.partition().orElseThrow().partition();
      throw new PollException(e, Map.of(key, position(key)), false);
    }
  }

  @Override
  public long position(int key) {
    return consumer.position(driver.partition(key));
  }

  @Override
  public Map<Integer, Long> starts(Collection<Integer> keys) {
    return offsets(keys, Place.beginning());
  }

  @Override
  public Map<Integer, Long> ends(Collection<Integer> keys) {
    return offsets(keys, Place.end());
  }

  @Override
  public void close() {
    client.close();
  }

  private Map<Integer, Long> offsets(Collection<Integer> keys, Place place) {
    try {
      Map<TopicPartition, Long> all = client.admin().offsets(driver.load().topic(), place);
      return keys.stream()
          .collect(toMap(key -> key, key -> requireNonNull(all.get(driver.partition(key)))));
    } catch (FlotillaException e) {
      throw e.isRetriable() ? new NoAnswerException(e) : e;
    }
  }
}
