package io.flotilla.log.store;

import io.flotilla.log.LogException;
import io.flotilla.log.LogId;
import io.flotilla.log.StartException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which directory each log lives in.
 *
 * <p>A replica whose directory is gone is created anew in another, and refilled. Should the old
 * directory come back, the node has two. The new one counts from the moment that it first takes
 * part, since the old one would not know of its votes; until then the old one does, which may be
 * the only copy. It belongs to the host's event loop.
 */
public final class Homes {
  private static final Logger LOG = LoggerFactory.getLogger(Homes.class);

  private final Volumes volumes;
  private final NodeIdentity identity;
  private final Executor loop;
  private final Set<LogId> offline = new HashSet<>();
  private final Map<LogId, UUID> unsaved = new HashMap<>();

  public Homes(Volumes volumes, Executor loop) {
    this.volumes = volumes;
    this.identity = volumes.identity();
    this.loop = loop;
  }

  /** Leaves at most one replica of each log. For the thread that opens the host. */
  public void deleteOutdated() {
    Map<Storage, List<StoredLog>> outdated = new HashMap<>();
    Map<LogId, List<Storage>> holders = new HashMap<>();
    for (Storage storage : volumes.online()) {
      storage
          .logs()
          .forEach(log -> holders.computeIfAbsent(log.id(), id -> new ArrayList<>()).add(storage));
    }
    holders.forEach(
        (id, found) -> {
          UUID home =
              identity.homes().containsKey(id)
                  ? identity.homes().get(id)
                  : original(id, found).directory().id();
          for (Storage storage : found) {
            if (!storage.directory().id().equals(home)) {
              LOG.info(
                  "{} lives in another directory now, so it is deleted from {}",
                  id,
                  storage.path());
              outdated.computeIfAbsent(storage, none -> new ArrayList<>()).add(storage.log(id));
            }
          }
        });
    outdated.forEach(
        (storage, logs) -> volumes.atStart(storage.path(), () -> storage.deleteNow(logs)));
  }

  private static Storage original(LogId id, List<Storage> holders) {
    List<Storage> used =
        holders.stream()
            .filter(it -> it.log(id).lastIndex() >= 0 || !it.log(id).health().forgetful())
            .toList();
    if (used.size() > 1) {
      throw new StartException(
          "%s is in each of the data directories %s; start the node with only the one that it last ran on."
              .formatted(id, used.stream().map(Storage::path).toList()));
    }
    return used.isEmpty() ? holders.get(0) : used.get(0);
  }

  /** The directory of these logs has failed. */
  public void lost(Set<LogId> logs) {
    offline.addAll(logs);
  }

  /** Whether a log's replica was in a directory that has failed since the start. */
  public boolean wasLost(LogId log) {
    return offline.contains(log);
  }

  /**
   * The directory with the fewest partitions. What a failed one held stays offline, so that it does
   * not fill the others, unless the node cannot work without it.
   *
   * @param existedBefore whether the node may have had the log
   * @throws LogException if the log is, or may be, in a directory that has failed
   */
  public Storage choose(LogId log, boolean existedBefore) {
    if (existedBefore && volumes.anyHasFailed() && !log.isVital()) {
      throw new LogException(
          LogException.Reason.DIRECTORY_OFFLINE,
          log + " may be in a data directory that has failed.");
    }
    return Collections.min(volumes.online(), Comparator.comparingInt(Storage::partitionCount));
  }

  /** Whether a replica that is to be refilled is the one that counts. If not, it soon will be. */
  public boolean claim(LogId log, Storage storage) {
    UUID here = storage.directory().id();
    if (!identity.mayBeElsewhere(log, volumes.onlineIds())
        || here.equals(identity.homes().get(log))) {
      return true;
    }
    if (unsaved.isEmpty()) {
      loop.execute(this::save);
    }
    unsaved.put(log, here);
    return false;
  }

  private void save() {
    identity.homes().putAll(unsaved);
    unsaved.clear();
    identity.save();
  }

  public void deleted(LogId log) {
    offline.remove(log);
    unsaved.remove(log);
    identity.homes().remove(log);
  }
}
