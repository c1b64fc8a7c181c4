package io.flotilla.log.store;

import io.flotilla.log.HostConfig;
import io.flotilla.log.LogId;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.journal.Change;
import io.flotilla.log.journal.Checkpoints;
import io.flotilla.log.journal.Health;
import io.flotilla.log.journal.JournalRecovery;
import io.flotilla.log.journal.Losses;
import io.flotilla.log.segment.DamageException;
import io.flotilla.log.segment.Outline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rebuilds the logs of a directory from its checkpoint and the journal after it, and notes in each
 * log's {@link Health} what it could not read.
 */
final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  private final Disk disk;
  private final DataDirectory directory;
  private final NodeIdentity identity;
  private final StoredLogs logs;
  private final boolean hasPeers;
  private final Map<LogId, List<DamageException>> segmentDamage = new HashMap<>();
  private final DamageReport report = new DamageReport();

  Recovery(
      HostConfig config,
      Disk disk,
      DataDirectory directory,
      NodeIdentity identity,
      StoredLogs logs) {
    this.identity = identity;
    this.disk = disk;
    this.directory = directory;
    this.logs = logs;
    this.hasPeers = config.founders().size() > 1;
  }

  /** Throws, and removes nothing, if any log may be damaged and the node has no peers. */
  void run(Checkpoints checkpoints, JournalRecovery journal) throws IOException {
    if (directory.isNew()) {
      List<LogId> found = new ArrayList<>();
      checkpoints.replay(change -> found.add(change.log()));
      if (!found.isEmpty() || !disk.list(logs.directory()).isEmpty()) {
        startOver("both identity files are missing or damaged");
      }
      return;
    }
    OptionalLong mark = checkpoints.replay(this::apply);
    if (mark.isEmpty()) {
      startOver("both checkpoints are missing or damaged");
      return;
    }
    note(journal.replayFrom(mark.getAsLong(), this::apply));
    noteSegmentDamage();
    report.lines().forEach(LOG::warn);
    for (StoredLog log : logs.all()) {
      // What lies beyond the damage may be the only copy, and such a log is never written again.
      if (!log.health().forgetful() || log.members().size() > 1) {
        log.segments().trim();
      }
    }
    deleteOrphans();
  }

  private void apply(Change change) throws IOException {
    LogId id = change.log();
    if (change instanceof Change.Delete) {
      // Its files may be gone already, and that is no damage.
      segmentDamage.remove(id);
      logs.get(id).segments().close();
    }
    logs.apply(change, 0);
    if (change instanceof Change.Snapshot) {
      check(id, logs.get(id).segments().outlines());
    } else if (change instanceof Change.Install) {
      check(id, logs.get(id).segments().prefix().segments());
    }
  }

  private void check(LogId id, List<Outline> segments) throws IOException {
    segmentDamage
        .computeIfAbsent(id, none -> new ArrayList<>())
        .addAll(logs.get(id).segments().check(segments));
  }

  private void note(Losses losses) throws IOException {
    if (losses.ofAnyLog().isPresent()) {
      distrustDirectory(losses.ofAnyLog().get());
      for (StoredLog log : logs.all()) {
        diagnose(log.id(), Health::forgotten);
      }
    }
    for (Losses.Gap gap : losses.gaps()) {
      if (gap.damage().isPresent()) {
        report.add(gap.log(), gap.damage().get());
        diagnose(gap.log(), Health::forgotten);
      } else {
        diagnose(gap.log(), health -> health.doubting(gap.last()));
      }
    }
  }

  private void noteSegmentDamage() throws IOException {
    for (var found : segmentDamage.entrySet()) {
      List<Long> kept = logs.get(found.getKey()).segments().names();
      for (DamageException damage : found.getValue()) {
        if (kept.contains(damage.segment())) {
          report.add(found.getKey(), String.valueOf(damage.getMessage()));
          diagnose(found.getKey(), health -> health.damagedIn(damage.segment()));
        }
      }
    }
  }

  private void diagnose(LogId id, UnaryOperator<Health> change) throws IOException {
    logs.apply(new Change.Diagnosis(id, change.apply(logs.get(id).health())), 0);
  }

  /** The segments mean nothing without a checkpoint, but may be all that is left of some log. */
  private void startOver(String damage) throws IOException {
    distrustDirectory(damage);
    Path aside = directory.path().resolve("damaged-" + identity.self().directoryId());
    disk.move(logs.directory(), aside);
    disk.createDirectories(logs.directory());
    LOG.warn("The old logs are in {}, which can be deleted once the node is back in sync", aside);
  }

  /** Logs may be missing altogether. Under a new identity, none of them is taken for a new one. */
  private void distrustDirectory(String damage) throws IOException {
    if (!hasPeers) {
      throw new IOException(
          damage
              + ", and this node has no peer to repair it from; restore the directory from a backup");
    }
    LOG.warn("The data directory is damaged: {}. Its logs will be repaired from the peers", damage);
    identity.renew();
    // Stored first, since recovery is about to remove the evidence.
    identity.save();
  }

  private void deleteOrphans() throws IOException {
    Set<Path> orphans = new HashSet<>(disk.list(logs.directory()));
    logs.all().forEach(log -> orphans.remove(logs.directoryOf(log.id())));
    for (Path orphan : orphans) {
      logs.deleteFiles(orphan);
    }
  }
}
