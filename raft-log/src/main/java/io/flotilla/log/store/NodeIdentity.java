package io.flotilla.log.store;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.log.StartException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The latest {@link Identity} among a node's directories. Other nodes know them all by one id,
 * which changes whenever logs may have gone missing: a replica that was placed under an earlier id
 * is then never taken for a new one. It belongs to the host's event loop, but for {@link #self}.
 */
public final class NodeIdentity {
  private final Consumer<Identity> save;
  private final Set<UUID> known;
  private final Map<LogId, UUID> homes;
  private Set<UUID> inUse;
  private long revision;
  private volatile Member self;
  private @Nullable ClusterIdentity cluster;
  private List<Member> successors;

  /**
   * Takes the identity of some directories.
   *
   * @param save stores one durably in every directory that is online
   * @throws StartException if they do not belong together
   */
  NodeIdentity(int nodeId, List<DataDirectory> directories, Consumer<Identity> save) {
    Identity latest =
        directories.stream()
            .flatMap(it -> it.found().stream())
            .max(Comparator.comparingLong(Identity::revision))
            .orElseGet(() -> Identity.of(nodeId));
    Set<UUID> seen = new HashSet<>();
    for (DataDirectory directory : directories) {
      if (!directory.isNew()
          && !(latest.known().contains(directory.id()) && seen.add(directory.id()))) {
        throw new StartException(
            "The data directories %s do not belong together: one is a copy, or from an earlier life of the node; keep those that it last ran on."
                .formatted(directories.stream().map(DataDirectory::path).toList()));
      }
    }
    this.save = save;
    this.known = new HashSet<>(latest.known());
    this.homes = new HashMap<>(latest.homes());
    this.inUse = latest.inUse();
    this.revision = latest.revision();
    this.self = latest.self();
    this.cluster = latest.cluster();
    this.successors = latest.successors();
  }

  /** For any thread. */
  public Member self() {
    return self;
  }

  public Optional<ClusterIdentity> cluster() {
    return Optional.ofNullable(cluster);
  }

  /** The directories that other nodes have come back with, in the order that this node met them. */
  public List<Member> successors() {
    return successors;
  }

  /** Stores what this node has learnt of its cluster. */
  public void remember(ClusterIdentity formed, List<Member> met) {
    cluster = formed;
    successors = List.copyOf(met);
    save();
  }

  /** Stores the identity in every directory, which claims those that are new. */
  public void save() {
    save.accept(new Identity(++revision, self, cluster, successors, known, inUse, homes));
  }

  /** Takes a new id, as though the node had been emptied. It is stored with the next save. */
  void renew() {
    self = new Member(self.nodeId(), UUID.randomUUID());
  }

  /** Notes the directories that the node starts with. */
  void startWith(Set<UUID> online) {
    if (!online.containsAll(inUse)) {
      renew();
    }
    inUse = Set.copyOf(online);
    known.addAll(online);
  }

  /** Whether a log may have a replica in none of these directories, or is thought to. */
  boolean mayBeElsewhere(LogId log, Set<UUID> online) {
    return !online.containsAll(known) || homes.containsKey(log);
  }

  /** The directory whose replica of a log is the one that counts, if that is in question. */
  Map<LogId, UUID> homes() {
    return homes;
  }
}
