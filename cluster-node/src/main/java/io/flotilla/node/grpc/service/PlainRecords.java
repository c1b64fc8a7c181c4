package io.flotilla.node.grpc.service;

import com.google.protobuf.UnsafeByteOperations;
import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.node.partition.StoredRecord;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.RecordsProto;
import io.flotilla.v1.RecordsProto.Batch;
import io.flotilla.v1.RecordsProto.Header;
import io.flotilla.v1.RecordsProto.Sequence;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Turns the contract's records into a batch as it is stored, and back. */
final class PlainRecords {
  private PlainRecords() {}

  /** The same batch with {@code encoded} in place of {@code records}. */
  static Batch encode(Batch batch, long nowMillis) {
    if (batch.getRecordsCount() == 0) {
      return batch;
    }
    if (!batch.getEncoded().isEmpty()) {
      throw Refusal.invalid("A batch has either records or encoded, not both.");
    }
    Sequence sequence = batch.getSequence();
    if (sequence.getProducerId() < 0
        || sequence.getFirst() < 0
        || sequence.getEpoch() < 0
        || sequence.getEpoch() > Short.MAX_VALUE) {
      throw Refusal.invalid("A sequence has no negative numbers, and an epoch of at most 32767.");
    }
    SimpleRecord[] records =
        batch.getRecordsList().stream()
            .map(it -> encode(it, nowMillis))
            .toArray(SimpleRecord[]::new);
    MemoryRecords encoded =
        batch.hasSequence()
            ? MemoryRecords.withIdempotentRecords(
                Compression.NONE,
                sequence.getProducerId(),
                (short) sequence.getEpoch(),
                sequence.getFirst(),
                records)
            : MemoryRecords.withRecords(Compression.NONE, records);
    return Batch.newBuilder()
        .setPartition(batch.getPartition())
        .setEncoded(UnsafeByteOperations.unsafeWrap(encoded.buffer()))
        .build();
  }

  private static SimpleRecord encode(RecordsProto.Record record, long nowMillis) {
    if (record.getTimestampMillis() < 0) {
      throw Refusal.of(Failure.Reason.INVALID_RECORD, "A timestamp cannot be before 1970.");
    }
    return new SimpleRecord(
        record.hasTimestampMillis() ? record.getTimestampMillis() : nowMillis,
        record.hasKey() ? record.getKey().asReadOnlyByteBuffer() : null,
        record.hasValue() ? record.getValue().asReadOnlyByteBuffer() : null,
        record.getHeadersList().stream()
            .map(
                it ->
                    new RecordHeader(
                        it.getName(), it.hasValue() ? it.getValue().toByteArray() : null))
            .toArray(RecordHeader[]::new));
  }

  static RecordsProto.Record decode(StoredRecord stored) {
    RecordsProto.Record.Builder record =
        RecordsProto.Record.newBuilder().setOffset(stored.offset());
    if (stored.timestamp() >= 0) {
      record.setTimestampMillis(stored.timestamp());
    }
    if (stored.key() != null) {
      record.setKey(UnsafeByteOperations.unsafeWrap(stored.key()));
    }
    if (stored.value() != null) {
      record.setValue(UnsafeByteOperations.unsafeWrap(stored.value()));
    }
    for (StoredRecord.Header header : stored.headers(stored.headerCount())) {
      Header.Builder copy = Header.newBuilder().setName(header.name());
      record.addHeaders(
          header.value() == null
              ? copy
              : copy.setValue(UnsafeByteOperations.unsafeWrap(header.value())));
    }
    return record.build();
  }
}
