package io.flotilla.node.metadata;

import java.util.List;

/**
 * One record of the metadata log: the events of one decision, which apply together.
 *
 * @param intendedOffset the end of the image that the decision was made on. An entry that lands at
 *     any other offset was decided without knowing the one before it, and is void.
 */
public record Entry(long intendedOffset, List<Event> events) {
  public Entry {
    events = List.copyOf(events);
  }
}
