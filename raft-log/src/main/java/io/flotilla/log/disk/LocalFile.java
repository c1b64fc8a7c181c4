package io.flotilla.log.disk;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;

/** A file of the machine's own file system. Interrupting a thread that uses it closes it. */
final class LocalFile implements DiskFile {
  private final Path path;
  private final FileChannel channel;

  LocalFile(Path path, FileChannel channel) {
    this.path = path;
    this.channel = channel;
  }

  @Override
  public long size() throws IOException {
    return channel.size();
  }

  @Override
  public void read(long position, ByteBuffer target) throws IOException {
    long at = position;
    while (target.hasRemaining()) {
      int count = channel.read(target, at);
      if (count < 0) {
        throw new EOFException(path + " ends before position " + at);
      }
      at += count;
    }
  }

  @Override
  public void write(long position, ByteBuffer... sources) throws IOException {
    // Java has no positional gathering write, so only several sources pay for a seek.
    if (sources.length == 1) {
      long at = position;
      while (sources[0].hasRemaining()) {
        at += channel.write(sources[0], at);
      }
      return;
    }
    long remaining = 0;
    for (ByteBuffer source : sources) {
      remaining += source.remaining();
    }
    channel.position(position);
    while (remaining > 0) {
      remaining -= channel.write(sources);
    }
  }

  @Override
  public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
    long sent = channel.transferTo(position, count, target);
    if (sent == 0 && count > 0 && position >= channel.size()) {
      throw new EOFException(path + " ends before position " + position);
    }
    return sent;
  }

  @Override
  public void truncate(long size) throws IOException {
    channel.truncate(size);
  }

  @Override
  public void sync() throws IOException {
    channel.force(false);
  }

  @Override
  public boolean tryLock() throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
