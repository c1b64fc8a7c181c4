package io.flotilla.cli.console;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** Ends a command quietly, because the program that read its output has seen enough. */
public final class ClosedPipe extends RuntimeException {
  ClosedPipe(IOException cause) {
    super(cause);
  }

  /** Only the message tells, and it is in the system's language: so break a pipe, and compare. */
  static boolean caused(IOException failure) {
    try {
      Pipe pipe = Pipe.open();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        pipe.source().close();
        sink.write(ByteBuffer.allocate(1));
      }
      return false;
    } catch (IOException broken) {
      return Objects.equals(broken.getMessage(), failure.getMessage());
    }
  }
}
