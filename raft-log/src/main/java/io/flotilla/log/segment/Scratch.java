package io.flotilla.log.segment;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A file for the notes of one compaction, which is created at the first write and never synced. For
 * one thread that may wait for the disk.
 */
public final class Scratch {
  private final Folder folder;
  private final Segment files;
  private long size;

  Scratch(Folder folder) {
    this.folder = folder;
    this.files = folder.scratch();
  }

  /** Returns the position of the bytes. */
  public long append(ByteBuf bytes) throws IOException {
    long position = size;
    files.data().write(position, bytes);
    size += bytes.readableBytes();
    return position;
  }

  public void read(long position, ByteBuffer target) throws IOException {
    files.data().read(position, target);
  }

  public void delete() throws IOException {
    folder.forget(files);
    files.delete();
  }
}
