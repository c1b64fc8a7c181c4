package io.flotilla.node.kafka.wire;

import io.flotilla.log.Slice;
import io.netty.channel.FileRegion;
import io.netty.util.AbstractReferenceCounted;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;

/** A slice that Netty sends from its file, and closes when it is sent or the connection is gone. */
final class SliceRegion extends AbstractReferenceCounted implements FileRegion {
  private final Slice slice;
  private long transferred;

  SliceRegion(Slice slice) {
    this.slice = slice;
  }

  @Override
  public long transferTo(WritableByteChannel target, long position) throws IOException {
    long sent = slice.transferTo(position, target);
    transferred += sent;
    return sent;
  }

  @Override
  public long position() {
    return 0;
  }

  @Override
  public long count() {
    return slice.size();
  }

  @Override
  public long transferred() {
    return transferred;
  }

  @Deprecated
  @Override
  @SuppressWarnings("InlineMeSuggester") // Netty's old spelling, which only Netty calls.
  public long transfered() {
    return transferred;
  }

  @Override
  protected void deallocate() {
    slice.close();
  }

  @Override
  public FileRegion retain() {
    return retain(1);
  }

  @Override
  public FileRegion retain(int increment) {
    super.retain(increment);
    return this;
  }

  @Override
  public FileRegion touch() {
    return this;
  }

  @Override
  public FileRegion touch(Object hint) {
    return this;
  }
}
