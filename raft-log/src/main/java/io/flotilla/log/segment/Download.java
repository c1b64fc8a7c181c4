package io.flotilla.log.segment;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The copy of another replica's compacted segments. It starts from whatever an earlier attempt
 * left, even before a restart, since those files keep the other replica's names until they are
 * whole. For one thread that may wait for the disk.
 */
public final class Download implements AutoCloseable {
  private final Folder folder;
  private final Prefix theirs;
  private final List<Segment> segments;

  Download(Folder folder, Prefix theirs) {
    this.folder = folder;
    this.theirs = theirs;
    this.segments = theirs.segments().stream().map(folder::incoming).toList();
  }

  /** Deletes what is left of other copies, and returns a walk through each segment of this one. */
  public List<Inspection> start() throws IOException {
    folder.deleteIncoming(segments);
    return segments.stream().map(segment -> new Inspection(folder, segment)).toList();
  }

  /** How much the files still have to grow. */
  public long missingBytes() throws IOException {
    long bytes = 0;
    for (Segment segment : segments) {
      bytes += Math.max(0, segment.outline().bytes() - segment.data().length());
    }
    return bytes;
  }

  /** Once every walk is finished: the same prefix, in files that are this replica's own. */
  public Prefix finish() throws IOException {
    List<Outline> own = new ArrayList<>();
    for (Segment segment : segments) {
      own.add(folder.adopt(segment));
    }
    if (!own.isEmpty()) {
      folder.sync();
    }
    return new Prefix(theirs.lastIndex(), theirs.endOffset(), theirs.compactedOffset(), own);
  }

  @Override
  public void close() {
    segments.forEach(folder::forget);
  }
}
