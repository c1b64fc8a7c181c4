package io.flotilla.node.coordinator;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** How events are stored in a compacted topic. The empty key is reserved. */
public interface EventFormat<E> {
  /** Names what the event changes. A later event with the same key supersedes it. */
  byte[] keyOf(E event);

  /** Null if the event removes what its key names. */
  byte @Nullable [] valueOf(E event);

  /** Throws IllegalArgumentException if the record is not one that this version knows. */
  E read(ByteBuffer key, @Nullable ByteBuffer value);
}
