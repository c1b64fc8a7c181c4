package io.flotilla.chaos.history;

import com.fasterxml.jackson.annotation.JsonValue;

/** The ack level of a run's producers, which decides the promise that the run is held to. */
public enum Acks {
  NONE("0"),
  LEADER("1"),
  ALL("all");

  private final String setting;

  Acks(String setting) {
    this.setting = setting;
  }

  /** The level as Kafka's producer setting spells it: 0, 1 or all. */
  @JsonValue
  @Override
  public String toString() {
    return setting;
  }
}
