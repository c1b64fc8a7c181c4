package io.flotilla.node.kafka.wire;

import org.apache.kafka.common.protocol.ApiKeys;

/**
 * The memory that all of a node's requests and unsent replies share. Each kind of request has a
 * budget of its own, so that produces that wait for a slow disk hold up no fetch and no Metadata.
 */
public final class RequestMemory {
  private static final int MIB = 1 << 20;
  private static final int LARGE_PRODUCE_BYTES = 4 * MIB;
  private static final int MAX_BYTES_WITHOUT_RECORDS = 4 * MIB;

  /** How much more a list of partitions takes on the heap than on the wire. */
  private static final int DECODED_BYTES_PER_BYTE = 10;

  /** A request of a few bytes may ask for a description of the whole cluster. */
  private static final int DESCRIPTION_BYTES = MIB;

  private final Budget produces;
  private final Budget largeProduces;
  private final Budget fetches = new Budget(32 * MIB);

  /** Joins and syncs wait for other members, whose heartbeats must still get through. */
  private final Budget rounds = new Budget(32 * MIB);

  private final Budget others = new Budget(16 * MIB);
  private final int maxFrameBytes;

  /** Large produces get a second budget of half the size, so that none holds up a small one. */
  public RequestMemory(int maxFrameBytes, long produceBytes) {
    this.produces = new Budget(produceBytes);
    this.largeProduces = new Budget(produceBytes / 2);
    this.maxFrameBytes = maxFrameBytes;
  }

  int maxFrameBytes() {
    return maxFrameBytes;
  }

  /** Only records stay off the heap when decoded, so only a produce may be as large as a frame. */
  int maxFrameBytes(ApiKeys api) {
    return api == ApiKeys.PRODUCE
        ? maxFrameBytes
        : Math.min(maxFrameBytes, MAX_BYTES_WITHOUT_RECORDS);
  }

  /**
   * What a request claims beside its frame until it has started, and its true cost is known.
   * Without it a crowd of small requests would be let in together, and then all swell.
   */
  long depositFor(ApiKeys api, int frameBytes) {
    return switch (api) {
      case PRODUCE -> 0;
      case FETCH, JOIN_GROUP, SYNC_GROUP -> (long) DECODED_BYTES_PER_BYTE * frameBytes;
      default -> (long) DECODED_BYTES_PER_BYTE * frameBytes + DESCRIPTION_BYTES;
    };
  }

  Budget budgetFor(ApiKeys api, int frameBytes) {
    return switch (api) {
      case PRODUCE -> frameBytes > LARGE_PRODUCE_BYTES ? largeProduces : produces;
      case FETCH -> fetches;
      case JOIN_GROUP, SYNC_GROUP -> rounds;
      default -> others;
    };
  }
}
