package io.flotilla.node.coordinator.shard;

import io.flotilla.node.cluster.codec.Decoder;
import io.flotilla.node.cluster.codec.Encoder;
import java.nio.ByteBuffer;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * The record with the empty key: how much of the cluster's metadata the leader knew when it wrote.
 * A successor waits until it knows as much, or it would take a new topic for a deleted one.
 */
final class ImageMark {
  private static final int FORMAT_VERSION = 1;

  private ImageMark() {}

  static SimpleRecord recordOf(long imageOffset, long epochMillis) {
    return new SimpleRecord(
        epochMillis, new byte[0], new Encoder(FORMAT_VERSION).int64(imageOffset).toBytes());
  }

  static boolean hasKey(ByteBuffer key) {
    return !key.hasRemaining();
  }

  static long read(ByteBuffer value) {
    return Decoder.read(value, FORMAT_VERSION, Decoder::int64);
  }
}
