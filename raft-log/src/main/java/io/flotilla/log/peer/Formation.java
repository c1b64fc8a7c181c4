package io.flotilla.log.peer;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.Member;
import io.flotilla.log.StartException;
import io.flotilla.log.message.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which cluster this node is in, and whom it talks to, from the greetings of other nodes.
 * The founder with the lowest id forms the cluster once it has met all the others, and they adopt
 * its decision. So no two clusters can form from the same founders, whatever was wiped.
 *
 * <p>A node may come back with a new directory, which takes the place of its old one for good: the
 * old one knows nothing of the votes and entries since, and would not know that it lacks them.
 */
public final class Formation {
  private static final Logger LOG = LoggerFactory.getLogger(Formation.class);

  private final Member self;
  private final List<Integer> founderIds;
  private final BiConsumer<ClusterIdentity, List<Member>> remember;
  private final List<Member> successors;
  private final SortedMap<Integer, Member> met = new TreeMap<>();
  private final SortedSet<Integer> strangers = new TreeSet<>();
  private @Nullable ClusterIdentity cluster;
  private boolean everWelcome;

  /**
   * Starts from what the data directory remembers.
   *
   * @param successors the new directories of other nodes, in the order that this one met them
   * @param remember stores both durably, before any other node can hear of a change
   */
  public Formation(
      Member self,
      List<Integer> founderIds,
      Optional<ClusterIdentity> stored,
      List<Member> successors,
      BiConsumer<ClusterIdentity, List<Member>> remember) {
    this.self = self;
    this.founderIds = founderIds;
    this.remember = remember;
    this.cluster = stored.orElse(null);
    this.successors = new ArrayList<>(successors);
  }

  /** A cluster of one has nobody to wait for. */
  void start() {
    if (cluster == null) {
      meet(self);
    }
  }

  Message.Hello hello(Message.Lane lane, long sessionId) {
    return new Message.Hello(lane, sessionId, self, founderIds, cluster, replaced());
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
      form(theirs);
    }
    if (!theirs.equals(cluster)) {
      return refuse(from, "belongs to another cluster");
    }
    if (hello.replaced().contains(self)) {
      throw new StartException(
          "Node %d has seen node %d run on a newer data directory than this one; start the node on that one, or on an empty one."
              .formatted(from, self.nodeId()));
    }
    if (replaced().contains(hello.from())) {
      return false;
    }
    if (!theirs.founders().contains(hello.from()) && !successors.contains(hello.from())) {
      LOG.info("Node {} has a new data directory", from);
      successors.add(hello.from());
      remember.accept(theirs, successors);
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

  /** Each directory of a node but the last that this one met. */
  private List<Member> replaced() {
    Map<Integer, Member> latest = new HashMap<>();
    return Stream.concat(
            Stream.ofNullable(cluster).flatMap(it -> it.founders().stream()), successors.stream())
        .flatMap(member -> Stream.ofNullable(latest.put(member.nodeId(), member)))
        .toList();
  }

  private void form(ClusterIdentity identity) {
    remember.accept(identity, successors);
    cluster = identity;
  }

  /**
   * A node that half the founders turn away at its start can join no majority. A working one stays.
   */
  private boolean refuse(int from, String reason) {
    if (strangers.add(from)) {
      LOG.warn("Node {} {}, so this node does not talk to it", from, reason);
    }
    if (!everWelcome && 2 * strangers.size() >= founderIds.size()) {
      throw new StartException(
          "This node's data directory or list of peers belongs to another cluster than that of nodes %s: node %d %s."
              .formatted(strangers, from, reason));
    }
    return false;
  }
}
