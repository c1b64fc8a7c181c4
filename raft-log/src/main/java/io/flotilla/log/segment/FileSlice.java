package io.flotilla.log.segment;

import io.flotilla.log.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.atomic.AtomicBoolean;

/** A range of a segment's data file, which holds the segment open. */
final class FileSlice implements Slice {
  private final Segment segment;
  private final int start;
  private final int size;
  private final long nextOffset;
  private final AtomicBoolean open;

  /** For a caller that is using the segment. */
  FileSlice(Segment segment, int start, int end, long nextOffset) throws IOException {
    this.segment = segment;
    this.start = start;
    this.size = end - start;
    this.nextOffset = nextOffset;
    this.open = new AtomicBoolean(size > 0);
    if (size > 0) {
      segment.data().openToRead();
      segment.retain();
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long nextOffset() {
    return nextOffset;
  }

  @Override
  public long transferTo(long position, WritableByteChannel target) throws IOException {
    return position == size
        ? 0
        : segment.data().transferTo(start + position, size - position, target);
  }

  @Override
  public void copyTo(ByteBuffer target) throws IOException {
    segment.data().read(start, target.slice(target.position(), size));
    target.position(target.position() + size);
  }

  @Override
  public void close() {
    if (open.getAndSet(false)) {
      segment.release();
    }
  }
}
