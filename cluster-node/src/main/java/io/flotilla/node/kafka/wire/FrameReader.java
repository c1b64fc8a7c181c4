package io.flotilla.node.kafka.wire;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import org.apache.kafka.common.protocol.ApiKeys;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a connection's bytes into frames. Owned by the channel's event loop.
 *
 * <p>The socket is read into a small head buffer until a frame's size is known and its memory is
 * granted, and then straight into a buffer of that size, so a large frame is never copied. Claiming
 * a whole frame at once means that half-read frames cannot wait for each other. While the next
 * frame has no turn or no memory, the socket is not read.
 */
final class FrameReader {
  private static final int HEAD_BYTES = 4 << 10;
  private static final int MIN_FRAME_BYTES = 8;
  private static final int READS_PER_TURN = 8;

  /** Where the frames go. */
  interface Sink {
    /** Whether a request may start now. After a no, the sink calls {@link #resume}. */
    boolean admits(ApiKeys api);

    /** Takes over the claim. The frame is valid during the call. */
    void accept(ByteBuf frame, Budget.Claim claim);
  }

  private final Channel channel;
  private final RequestMemory memory;
  private final Sink sink;
  private final Runnable whenGranted;

  private @Nullable ByteBuf head;
  private @Nullable ByteBuf frame;
  private Budget.@Nullable Claim claim;
  private long depositBytes;
  private int frameBytes;
  private long bytesRead;
  private long framesRead;
  private boolean cutting;
  private boolean closed;

  /** Makes the channel read into this reader's buffers. */
  FrameReader(Channel channel, RequestMemory memory, Sink sink, Runnable whenGranted) {
    this.channel = channel;
    this.memory = memory;
    this.sink = sink;
    this.whenGranted = whenGranted;
    channel.config().setRecvByteBufAllocator(new Target());
  }

  /** The channel has read into the buffer that it was lent. */
  void received(ByteBuf lent) {
    lent.release();
    resume();
  }

  /** Passes on every frame that is whole and may start. */
  void resume() {
    if (cutting) {
      return;
    }
    cutting = true;
    try {
      Step step = Step.ADVANCED;
      while (step == Step.ADVANCED && !closed) {
        step = frame == null ? beginFrame() : finishFrame(frame);
      }
      channel.config().setAutoRead(step == Step.NEEDS_BYTES);
    } finally {
      cutting = false;
    }
    if (head != null && !head.isReadable()) {
      head.release();
      head = null;
    }
  }

  private enum Step {
    ADVANCED,
    NEEDS_BYTES,
    WAITS
  }

  private Step beginFrame() {
    if (head == null || head.readableBytes() < Integer.BYTES) {
      return Step.NEEDS_BYTES;
    }
    int size = head.getInt(head.readerIndex());
    checkSize(size, memory.maxFrameBytes());
    int present = Math.min(size, head.readableBytes() - Integer.BYTES);
    if (present < size && head.readableBytes() < HEAD_BYTES) {
      // Announcing a frame claims nothing: the client has to fill the head first.
      return Step.NEEDS_BYTES;
    }
    // One read takes the rest of this frame and the head of the next.
    int capacity = present == size ? size : size + HEAD_BYTES;
    if (claim == null) {
      ApiKeys api = apiOf(head.getShort(head.readerIndex() + Integer.BYTES));
      checkSize(size, memory.maxFrameBytes(api));
      if (!sink.admits(api)) {
        return Step.WAITS;
      }
      depositBytes = memory.depositFor(api, size);
      claim = memory.budgetFor(api, size).claim(capacity + depositBytes, whenGranted);
    }
    if (!claim.isGranted()) {
      return Step.WAITS;
    }
    frameBytes = size;
    frame = channel.alloc().directBuffer(capacity, capacity);
    frame.writeBytes(head.skipBytes(Integer.BYTES), present);
    return Step.ADVANCED;
  }

  private Step finishFrame(ByteBuf filling) {
    int excess = filling.readableBytes() - frameBytes;
    if (excess < 0) {
      return Step.NEEDS_BYTES;
    }
    if (excess > 0) {
      writableHead().writeBytes(filling, frameBytes, excess);
    }
    Budget.Claim granted = requireNonNull(claim);
    frame = null;
    claim = null;
    bytesRead += frameBytes;
    framesRead++;
    try {
      sink.accept(filling.writerIndex(frameBytes), granted);
    } finally {
      filling.release();
    }
    if (depositBytes > 0) {
      granted.shrink(depositBytes);
    }
    return Step.ADVANCED;
  }

  private static void checkSize(int size, int maxBytes) {
    if (size < MIN_FRAME_BYTES || size > maxBytes) {
      throw new BadRequestException(
          "a request has %d to %d bytes, not %d".formatted(MIN_FRAME_BYTES, maxBytes, size));
    }
  }

  private static ApiKeys apiOf(short key) {
    if (!ApiKeys.hasId(key)) {
      throw new BadRequestException("no API has the key " + key);
    }
    return ApiKeys.forId(key);
  }

  private ByteBuf writableHead() {
    if (head == null) {
      head = channel.alloc().directBuffer(HEAD_BYTES, HEAD_BYTES);
    }
    return head.discardReadBytes();
  }

  /** The bytes read into frames so far, whole or not. */
  long bytesRead() {
    return bytesRead + (frame == null ? 0 : frame.readableBytes());
  }

  long framesRead() {
    return framesRead;
  }

  /** Whether a half-read frame holds memory that another connection waits for. */
  boolean holdsUpOthers() {
    return frame != null && requireNonNull(claim).isContended();
  }

  void close() {
    closed = true;
    if (head != null) {
      head.release();
      head = null;
    }
    if (frame != null) {
      frame.release();
      frame = null;
    }
    if (claim != null) {
      claim.release();
      claim = null;
    }
  }

  /** Lends the channel the buffer that is being filled, in place of a new one. */
  private final class Target extends DefaultMaxMessagesRecvByteBufAllocator {
    Target() {
      super(READS_PER_TURN);
    }

    @Override
    public ExtendedHandle newHandle() {
      return new MaxMessageHandle() {
        @Override
        public int guess() {
          return HEAD_BYTES;
        }

        @Override
        public ByteBuf allocate(ByteBufAllocator allocator) {
          return (frame == null ? writableHead() : frame).retain();
        }
      };
    }
  }
}
