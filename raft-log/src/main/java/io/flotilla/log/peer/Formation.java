package io.flotilla.log.peer;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.Member;
import io.flotilla.log.StartException;
import io.flotilla.log.message.Message;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which cluster this node is in, and whom it talks to, from the greetings of other nodes.
 * The founder with the lowest id forms the cluster once it has met all the others, and they adopt
 * its decision. So no two clusters can form from the same founders, whatever was wiped.
 */
public final class Formation {
  private static final Logger LOG = LoggerFactory.getLogger(Formation.class);

  private final Member self;
  private final List<Integer> founderIds;
  private final Consumer<ClusterIdentity> onFormed;
  private final SortedMap<Integer, Member> met = new TreeMap<>();
  private final SortedSet<Integer> strangers = new TreeSet<>();
  private @Nullable ClusterIdentity cluster;
  private boolean everWelcome;

  /**
   * Starts from what the data directory remembers.
   *
   * @param onFormed stores a newly formed identity durably, before any other node can hear of it
   */
  public Formation(
      Member self,
      List<Integer> founderIds,
      Optional<ClusterIdentity> stored,
      Consumer<ClusterIdentity> onFormed) {
    this.self = self;
    this.founderIds = founderIds;
    this.onFormed = onFormed;
    this.cluster = stored.orElse(null);
  }

  /** A cluster of one has nobody to wait for. */
  void start() {
    if (cluster == null) {
      meet(self);
    }
  }

  Message.Hello hello(Message.Lane lane, long sessionId) {
    return new Message.Hello(lane, sessionId, self, founderIds, cluster);
  }

  /**
   * Takes in a greeting, and says whether its sender and this node are now in one cluster.
   *
   * @throws StartException if it shows that this node has no place here
   */
  boolean admit(Message.Hello hello) {
    ClusterIdentity theirs = hello.cluster();
    int from = hello.from().nodeId();
    if (!founderIds.contains(from) || from == self.nodeId()) {
      return false;
    }
    if (!hello.founderIds().equals(founderIds)) {
      return refuse(
          from,
          "counts the nodes " + hello.founderIds() + " as the founders, and not " + founderIds);
    }
    if (theirs == null) {
      if (cluster == null) {
        meet(hello.from());
      }
      return false;
    }
    if (cluster == null) {
      adopt(theirs, from);
    }
    if (!theirs.equals(cluster) || !theirs.founders().contains(hello.from())) {
      return refuse(from, "belongs to another cluster");
    }
    everWelcome = true;
    strangers.remove(from);
    return true;
  }

  private void meet(Member founder) {
    met.put(founder.nodeId(), founder);
    if (self.nodeId() == founderIds.get(0) && met.size() == founderIds.size()) {
      form(new ClusterIdentity(UUID.randomUUID(), List.copyOf(met.values())));
    }
  }

  private void adopt(ClusterIdentity theirs, int from) {
    if (!theirs.founders().contains(self)) {
      throw new StartException(
          "Node %d knows node %d by another data directory, and an empty one has forgotten its votes; start this node on its own directory."
              .formatted(from, self.nodeId()));
    }
    form(theirs);
  }

  private void form(ClusterIdentity identity) {
    onFormed.accept(identity);
    cluster = identity;
  }

  /** A node that a majority turns away at its start is the odd one out. A working node never is. */
  private boolean refuse(int from, String reason) {
    if (strangers.add(from)) {
      LOG.warn("Node {} {}, so this node does not talk to it", from, reason);
    }
    if (!everWelcome && strangers.size() > founderIds.size() / 2) {
      throw new StartException(
          "This node's data directory or list of peers belongs to another cluster than that of nodes %s: node %d %s."
              .formatted(strangers, from, reason));
    }
    return false;
  }
}
