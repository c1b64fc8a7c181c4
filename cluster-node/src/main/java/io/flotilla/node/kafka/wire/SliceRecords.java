package io.flotilla.node.kafka.wire;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.Slice;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.RecordsSend;
import org.jspecify.annotations.Nullable;

/** A slice in the records field of a fetch reply. The connection closes it, sent or not. */
public final class SliceRecords implements BaseRecords {
  private final int size;
  private @Nullable Slice slice;

  public SliceRecords(Slice slice) {
    this.slice = slice;
    this.size = slice.size();
  }

  /** Closes each slice of a reply that has not been taken. */
  static void closeAllIn(ApiMessage reply) {
    if (reply instanceof FetchResponseData fetch) {
      for (FetchResponseData.FetchableTopicResponse topic : fetch.responses()) {
        for (FetchResponseData.PartitionData partition : topic.partitions()) {
          if (partition.records() instanceof SliceRecords records && records.slice != null) {
            records.take().close();
          }
        }
      }
    }
  }

  /** Passes the slice, and the duty to close it, to the caller. */
  Slice take() {
    Slice taken = requireNonNull(slice);
    slice = null;
    return taken;
  }

  @Override
  public int sizeInBytes() {
    return size;
  }

  @Override
  public RecordsSend<? extends BaseRecords> toSend() {
    throw new UnsupportedOperationException("a slice is sent by Netty, not by Kafka's selector");
  }
}
