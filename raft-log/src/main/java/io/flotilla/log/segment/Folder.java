package io.flotilla.log.segment;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.Sync;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The files of one log, and their names. Safe to use from any thread. */
final class Folder {
  private static final String INCOMING = "incoming-";

  private final Disk disk;
  private final Path path;

  /** The segments that are being written apart from the log. */
  private final Set<Segment> drafts = new HashSet<>();

  private boolean closed;

  Folder(Disk disk, Path path) {
    this.disk = disk;
    this.path = path;
  }

  Segment segment(Outline outline) {
    return new Segment(disk, path.resolve(stem(outline)), outline);
  }

  /** A segment that is no part of the log yet. Pass it to {@link #forget} in the end. */
  Segment draft(Outline outline) {
    return track(segment(outline));
  }

  /**
   * Like {@link #draft}, for the copy of another replica's segment. Its files outlast a restart.
   */
  Segment incoming(Outline theirs) {
    return track(new Segment(disk, path.resolve(INCOMING + stem(theirs)), theirs));
  }

  /** Like {@link #draft}, for a file that holds no batches. */
  Segment scratch() {
    return track(
        new Segment(disk, path.resolve("scratch"), Outline.empty(Outline.newCompactedName(), 0)));
  }

  private synchronized Segment track(Segment draft) {
    drafts.add(draft);
    if (closed) {
      draft.close();
    }
    return draft;
  }

  synchronized void forget(Segment draft) {
    drafts.remove(draft);
    draft.close();
  }

  /** Gives a finished copy a name of its own, so that no two segments ever share files. */
  synchronized Outline adopt(Segment incoming) throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    Outline own = incoming.outline().renamed(Outline.newCompactedName());
    List<Path> targets = segment(own).paths();
    for (int i = 0; i < targets.size(); i++) {
      disk.move(incoming.paths().get(i), targets.get(i));
    }
    return own;
  }

  /** Deletes every file but those of some segments and the incoming ones; true if it met those. */
  boolean deleteStrays(Collection<Segment> kept) throws IOException {
    return !deleteAllBut(kept, false).isEmpty();
  }

  /** Deletes every incoming file but those of some segments. */
  void deleteIncoming(Collection<Segment> kept) throws IOException {
    deleteAllBut(kept, true);
  }

  /** Returns the files of the other kind. */
  private Set<Path> deleteAllBut(Collection<Segment> kept, boolean incoming) throws IOException {
    Set<Path> files = new HashSet<>(disk.exists(path) ? disk.list(path) : List.of());
    kept.forEach(segment -> segment.paths().forEach(files::remove));
    for (Path file : List.copyOf(files)) {
      if (String.valueOf(file.getFileName()).startsWith(INCOMING) == incoming) {
        disk.delete(file);
        files.remove(file);
      }
    }
    return files;
  }

  /** Makes the names of the files durable. */
  void sync() throws IOException {
    if (disk.exists(path)) {
      Sync.of(() -> disk.syncDirectory(path));
    }
  }

  /** Makes the folder's own name durable too. */
  void syncWithParent() throws IOException {
    sync();
    Sync.of(() -> disk.syncDirectory(requireNonNull(path.getParent())));
  }

  /** From now on no draft creates a file. */
  synchronized void close() {
    closed = true;
    drafts.forEach(Segment::close);
  }

  private static String stem(Outline outline) {
    String offset = String.format(Locale.ROOT, "%020d", outline.baseOffset());
    return outline.isCompacted() ? offset + "-" + Long.toHexString(outline.baseIndex()) : offset;
  }
}
