package io.flotilla.chaos.node;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/** What a node under test can be told or asked. An order is one line, and so is its answer. */
public enum Order {
  /** Holds each sync for the given milliseconds. */
  SLOW_SYNCS,
  /** Lets the given number of syncs through, and holds the rest until the healing. */
  STALL_SYNCS,
  FAIL_SYNCS,
  FILL_DISK,
  /** Sets the wall clock wrong by the given milliseconds. */
  MOVE_CLOCK,
  /** Undoes all that can be undone. */
  HEAL,
  /**
   * Loses what is not synced, by the given seed. Answers with what was lost, and ends the process.
   */
  CUT_POWER,
  /** Answers how many calls the disk has held up or told that it is full. */
  COUNT_HINDRANCES,
  /** Answers with the time on the wall clock that the node was given, in milliseconds. */
  READ_CLOCK,
  /** Answers whether the node has recovered its directory. */
  HAS_RECOVERED,
  /** Answers with the id of each log whose ISR, as this node knows it, is under the given size. */
  LIST_SHORT_ISRS,
  /** Answers with the spans of this node's replica of the given partition of the given topic. */
  DIGEST_PARTITION,
  /** Answers with the records that compaction has left in that replica. */
  LIST_SURVIVORS,
  /** Answers with the spans of this node's replica of the metadata. */
  DIGEST_METADATA;

  /** The line that gives this order. */
  public String with(Object... arguments) {
    return Stream.concat(Stream.of(name()), Stream.of(arguments))
        .map(String::valueOf)
        .collect(joining(" "));
  }
}
