package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Content;
import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.kafka.common.config.TopicConfig;

/**
 * The compaction workload. Each record key gets a few writes over some seconds, and then never
 * another, so no later write covers up a value that was lost or has come back.
 */
final class CompactionRoutine extends Routine {
  private static final int WRITES_PER_KEY = 6;

  private final Duration tombstoneLife;

  /** How many values are sent while one record key is in use. */
  private final long reach;

  CompactionRoutine(Load load, Recorder recorder) {
    super(load, recorder);
    tombstoneLife = load.failureTimeout().multipliedBy(2);
    reach = tombstoneLife.multipliedBy(4).toMillis() * load.rate() / 1000;
  }

  @Override
  public void createTopic(int nodes) {
    recorder.record(new Event.Compaction(tombstoneLife.toMillis()));
    Topics.create(
        load,
        nodes,
        Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            TopicConfig.CLEANUP_POLICY_COMPACT,
            TopicConfig.SEGMENT_MS_CONFIG,
            Long.toString(load.failureTimeout().toMillis()),
            TopicConfig.DELETE_RETENTION_MS_CONFIG,
            Long.toString(tombstoneLife.toMillis()),
            TopicConfig.MIN_CLEANABLE_DIRTY_RATIO_CONFIG,
            "0.01"));
  }

  /** Lets the last tombstones expire first, so that a key may end in offsets without a record. */
  @Override
  public void finish(Duration patience, Backstage backstage) {
    Wait.sleep(tombstoneLife.multipliedBy(3));
    super.finish(patience, backstage);
  }

  /** A tombstone has no value, so every record names its send in its tag. */
  @Override
  Content contentOf(Event.Send send) {
    Event.Keyed keyed = keyed(send.value());
    recorder.record(keyed);
    return contentOf(keyed);
  }

  /** A record whose key or value has changed reads as a negative value, which nobody has sent. */
  @Override
  long valueOf(Content content) {
    long value = Long.parseLong(content.tag());
    return content.equals(contentOf(keyed(value))) ? value : ~value;
  }

  private static Content contentOf(Event.Keyed keyed) {
    return new Content(
        keyed.recordKey(), keyed.tombstone() ? null : keyed.value(), Long.toString(keyed.value()));
  }

  private Event.Keyed keyed(long value) {
    SplittableRandom chance = new SplittableRandom(load.seed() * 31 + value);
    long recordKey = (value + chance.nextLong(reach)) / (WRITES_PER_KEY * (long) load.partitions());
    return new Event.Keyed(value, recordKey, chance.nextBoolean());
  }
}
