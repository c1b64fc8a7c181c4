package io.flotilla.node.kafka.wire;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Bytes that connections share, granted first come, first served. A claim for more than the whole
 * budget is granted once it would be alone. Safe to use from any thread.
 */
final class Budget {
  private final long capacityBytes;

  /** At most one claim for each connection, since a connection that waits reads no further. */
  private final Set<Claim> waiting = new LinkedHashSet<>();

  private long usedBytes;

  Budget(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  /** Claims bytes. Only if the claim has to wait does {@code whenGranted} run, on any thread. */
  synchronized Claim claim(long bytes, Runnable whenGranted) {
    Claim claim = new Claim(bytes, whenGranted);
    if (waiting.isEmpty() && fits(bytes)) {
      claim.grant();
    } else {
      waiting.add(claim);
    }
    return claim;
  }

  private boolean fits(long bytes) {
    return usedBytes == 0 || usedBytes + bytes <= capacityBytes;
  }

  private List<Claim> grantWaiting() {
    if (waiting.isEmpty()) {
      return List.of();
    }
    List<Claim> granted = new ArrayList<>();
    for (Iterator<Claim> line = waiting.iterator(); line.hasNext(); ) {
      Claim next = line.next();
      if (!fits(next.bytes)) {
        break;
      }
      line.remove();
      next.grant();
      granted.add(next);
    }
    return granted;
  }

  /** One request's share, from its first bytes until its reply has left. */
  final class Claim {
    private final Runnable whenGranted;
    private long bytes;
    private volatile boolean granted;

    private Claim(long bytes, Runnable whenGranted) {
      this.bytes = bytes;
      this.whenGranted = whenGranted;
    }

    private void grant() {
      usedBytes += bytes;
      granted = true;
    }

    boolean isGranted() {
      return granted;
    }

    /** Whether another claim waits for the budget that this one draws on. */
    boolean isContended() {
      synchronized (Budget.this) {
        return !waiting.isEmpty();
      }
    }

    /** Accounts for memory that is already in use, even past the capacity. */
    void grow(long moreBytes) {
      synchronized (Budget.this) {
        bytes += moreBytes;
        usedBytes += moreBytes;
      }
    }

    /** Takes memory that the caller can do without, and so only from the budget's first half. */
    boolean growIfPlenty(long moreBytes) {
      synchronized (Budget.this) {
        boolean plenty = usedBytes + moreBytes <= capacityBytes / 2;
        if (plenty) {
          grow(moreBytes);
        }
        return plenty;
      }
    }

    /** Returns some of the bytes, unless all are returned already. */
    void shrink(long fewerBytes) {
      List<Claim> next;
      synchronized (Budget.this) {
        if (granted) {
          grow(-fewerBytes);
        }
        next = grantWaiting();
      }
      next.forEach(claim -> claim.whenGranted.run());
    }

    /** Returns the bytes, or leaves the line. */
    void release() {
      List<Claim> next;
      synchronized (Budget.this) {
        if (granted) {
          usedBytes -= bytes;
          granted = false;
        } else {
          waiting.remove(this);
        }
        next = grantWaiting();
      }
      next.forEach(claim -> claim.whenGranted.run());
    }
  }
}
