package io.flotilla.node.groups;

/** Where a group is between one assignment and the next. */
public enum GroupState {
  EMPTY,
  /** Classic: it waits for its members to join again. */
  PREPARING_REBALANCE,
  /** Classic: it waits for its leader's assignment. */
  COMPLETING_REBALANCE,
  /** Consumer protocol: some member does not hold its target yet. */
  RECONCILING,
  STABLE
}
