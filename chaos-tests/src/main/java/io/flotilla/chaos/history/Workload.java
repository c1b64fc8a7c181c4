package io.flotilla.chaos.history;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What the topic of a run keeps and its consumers do, which decides the rules that apply. */
public enum Workload {
  APPEND("keep every record"),
  RETENTION("delete records by age, by size and on request"),
  COMPACTION("overwrite and delete keys in a compacted topic"),
  CLASSIC_GROUP("consume in a classic group, whose members die and leave"),
  CONSUMER_GROUP("the same with group.protocol=consumer (KIP-848)");

  private final String description;

  Workload(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }

  /** The name in a history and on the command line. */
  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
