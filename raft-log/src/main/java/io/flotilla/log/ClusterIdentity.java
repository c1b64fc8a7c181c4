package io.flotilla.log;

import java.util.List;
import java.util.UUID;

/**
 * What the founders agreed on when they first met.
 *
 * @param founders in the order of their node ids
 */
public record ClusterIdentity(UUID clusterId, List<Member> founders) {
  public ClusterIdentity {
    founders = List.copyOf(founders);
  }

  public List<Integer> founderIds() {
    return founders.stream().map(Member::nodeId).toList();
  }
}
