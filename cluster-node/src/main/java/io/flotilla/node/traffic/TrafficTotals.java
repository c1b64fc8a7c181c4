package io.flotilla.node.traffic;

/**
 * The records that a node has taken from producers and given to consumers, with their stored size.
 */
public record TrafficTotals(long recordsIn, long bytesIn, long recordsOut, long bytesOut) {
  static final TrafficTotals NONE = new TrafficTotals(0, 0, 0, 0);
}
