package io.flotilla.bench.work;

import io.flotilla.load.Load;
import java.util.HashMap;
import java.util.Map;

/**
 * A load of writes. Each record goes to a random partition, unless it has a key.
 *
 * @param perSecond of all producers together, or {@link Load#FLAT_OUT}
 * @param waits whether each producer waits for a record's acknowledgement before it sends another
 * @param settings of each producer, under Kafka's names
 */
record Shape(
    int partitions,
    int recordBytes,
    Content content,
    long perSecond,
    int producers,
    boolean waits,
    Map<String, String> settings) {
  /** What the records hold. */
  enum Content {
    RANDOM,
    /** Hexadecimal digits, which a codec can halve. */
    TEXT,
    /** Random values with keys and headers. */
    KEYED
  }

  /** One producer with its defaults, flat out. */
  static Shape of(int partitions, int recordBytes) {
    return new Shape(partitions, recordBytes, Content.RANDOM, Load.FLAT_OUT, 1, false, Map.of());
  }

  Shape with(String setting, String value) {
    Map<String, String> more = new HashMap<>(settings);
    more.put(setting, value);
    return new Shape(partitions, recordBytes, content, perSecond, producers, waits, more);
  }

  Shape holding(Content other) {
    return new Shape(partitions, recordBytes, other, perSecond, producers, waits, settings);
  }

  Shape from(int count) {
    return new Shape(partitions, recordBytes, content, perSecond, count, waits, settings);
  }

  Shape pacedAt(long rate) {
    return new Shape(partitions, recordBytes, content, rate, producers, waits, settings)
        .with("linger.ms", "0");
  }

  Shape oneAtATime() {
    return new Shape(partitions, recordBytes, content, perSecond, producers, true, settings)
        .with("linger.ms", "0");
  }
}
