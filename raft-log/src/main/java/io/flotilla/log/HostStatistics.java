package io.flotilla.log;

import java.nio.file.Path;
import java.util.Map;

/**
 * What a host has done since it was opened.
 *
 * @param electionsStarted its replicas' campaigns, those after a hand-over included
 * @param inSyncLeaves how often a follower left the ISR of a log that this host led
 * @param syncs for each directory that is online
 */
public record HostStatistics(
    long electionsStarted,
    long electionsWon,
    long inSyncLeaves,
    long repairs,
    Map<Path, Syncs> syncs) {
  public HostStatistics {
    syncs = Map.copyOf(syncs);
  }

  /**
   * The syncs of one journal: how long each took, and how many entries and bytes of them it
   * covered.
   */
  public record Syncs(Distribution nanos, Distribution entries, Distribution bytes) {}
}
