package io.flotilla.node.partition;

import static io.flotilla.node.partition.PartitionException.Reason.BATCH_TOO_LARGE;
import static io.flotilla.node.partition.PartitionException.Reason.CORRUPT_BATCH;
import static io.flotilla.node.partition.PartitionException.Reason.INVALID_RECORDS;
import static io.flotilla.node.partition.PartitionException.Reason.INVALID_TIMESTAMP;

import io.flotilla.node.settings.TopicSettings;

/** Checks what a producer sent, so that nothing enters a log that a consumer cannot read. */
final class BatchValidator {

  private BatchValidator() {}

  /**
   * Checks that the bytes are exactly one sound batch that the topic takes. It corrects the highest
   * timestamp in place, or stamps the batch with the given time.
   *
   * @throws PartitionException if they are not
   */
  static void validate(Batch batch, TopicSettings topic, long nowMillis) {
    checkFraming(batch);
    int maxBytes = topic.maxMessageBytes();
    if (batch.size() > maxBytes) {
      throw new PartitionException(
          BATCH_TOO_LARGE,
          "The batch has %d bytes, and max.message.bytes is %d.".formatted(batch.size(), maxBytes));
    }
    if (!batch.matchesChecksum()) {
      throw new PartitionException(CORRUPT_BATCH, "The batch does not match its checksum.");
    }
    checkHeader(batch);
    long maxTimestamp = checkRecords(batch, new RecordRules(topic, nowMillis));
    if (topic.stampsAppendTime()) {
      batch.stampAppendTime(nowMillis);
    } else if (maxTimestamp != batch.maxTimestamp()) {
      // Some clients, Sarama for one, send -1. The log's time index relies on this field.
      batch.setMaxTimestamp(maxTimestamp);
    }
  }

  private static void checkFraming(Batch batch) {
    require(!batch.isOfAnotherFormat(), "Only record batches of format 2 are accepted.");
    require(batch.size() >= Batch.HEADER_BYTES, "The records do not hold a whole batch.");
    if (batch.declaredBytes() < Batch.HEADER_BYTES) {
      throw new PartitionException(CORRUPT_BATCH, "The batch is shorter than its own header.");
    }
    require(batch.declaredBytes() <= batch.size(), "The batch is cut short.");
    require(batch.declaredBytes() == batch.size(), "A partition takes one batch in a request.");
  }

  private static void checkHeader(Batch batch) {
    require(batch.baseOffset() == 0, "The base offset of a new batch must be 0.");
    require(batch.recordCount() > 0, "The batch has no records.");
    require(
        batch.lastOffsetDelta() == batch.recordCount() - 1,
        "The batch's last offset does not match its count of records.");
    require(!batch.isControl(), "A client may not write control records.");
    require(!batch.isTransactional(), "Flotilla does not support transactions.");
    require(
        batch.producerId() < 0 || (batch.baseSequence() >= 0 && batch.producerEpoch() >= 0),
        "A batch with a producer id needs an epoch and a sequence number.");
    if (batch.hasLogAppendTime()) {
      throw new PartitionException(
          INVALID_TIMESTAMP, "A producer may not set the timestamp type LogAppendTime.");
    }
  }

  /** Returns the highest timestamp of any record. */
  private static long checkRecords(Batch batch, RecordRules rules) {
    long maxTimestamp = Batch.NO_TIMESTAMP;
    int count = batch.recordCount();
    try (RecordScanner records = new RecordScanner(batch)) {
      for (int i = 0; i < count; i++) {
        records.next();
        require(records.offsetDelta() == i, "The offsets of the records do not count up from 0.");
        rules.check(records);
        maxTimestamp = Math.max(maxTimestamp, records.timestamp());
      }
      require(records.isAtEnd(), "The batch has bytes after its last record.");
    }
    rules.enforce();
    return maxTimestamp;
  }

  private static void require(boolean sound, String otherwise) {
    if (!sound) {
      throw new PartitionException(INVALID_RECORDS, otherwise);
    }
  }
}
