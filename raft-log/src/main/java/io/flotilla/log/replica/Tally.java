package io.flotilla.log.replica;

import io.flotilla.log.HostListener;
import io.flotilla.log.HostStatistics;
import io.flotilla.log.LogId;
import io.flotilla.log.Restoration;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what happens to a host's replicas. The host's event loop counts; any thread reads. */
final class Tally {
  private final HostListener listener;
  private final AtomicLong electionsStarted = new AtomicLong();
  private final AtomicLong electionsWon = new AtomicLong();
  private final AtomicLong inSyncLeaves = new AtomicLong();
  private final AtomicLong repairs = new AtomicLong();

  Tally(HostListener listener) {
    this.listener = listener;
  }

  void roleTaken(Role role) {
    if (role instanceof Role.Campaigning) {
      electionsStarted.incrementAndGet();
    } else if (role instanceof Leading) {
      electionsWon.incrementAndGet();
    }
  }

  void inSyncChanged(List<Integer> before, List<Integer> after) {
    inSyncLeaves.addAndGet(before.stream().filter(node -> !after.contains(node)).count());
  }

  /** Tells the host's owner too. */
  void restored(LogId log, Restoration how) {
    if (how != Restoration.BASE_TAKEN) {
      repairs.incrementAndGet();
    }
    listener.restored(log, how);
  }

  HostStatistics statistics(Map<Path, HostStatistics.Syncs> syncs) {
    return new HostStatistics(
        electionsStarted.get(), electionsWon.get(), inSyncLeaves.get(), repairs.get(), syncs);
  }
}
