package io.flotilla.chaos.cluster;

/** What can be done to a cluster, and so which faults apply to it. */
public enum Ability {
  KILL("the commands kill and start"),
  PAUSE("the commands pause and resume"),
  ISOLATE("the commands isolate and reconnect"),
  /** Reaching into the nodes' links, disks and clocks, which only an {@link OwnCluster} allows. */
  TAMPER("a cluster that the run starts itself");

  private final String requirement;

  Ability(String requirement) {
    this.requirement = requirement;
  }

  /** What a user has to provide for it. */
  public String requirement() {
    return requirement;
  }
}
