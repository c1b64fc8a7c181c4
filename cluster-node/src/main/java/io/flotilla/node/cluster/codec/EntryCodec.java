package io.flotilla.node.cluster.codec;

import io.flotilla.log.LogId;
import io.flotilla.node.metadata.Entry;
import io.flotilla.node.metadata.Event;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** The metadata log's format: each entry is the value of one record. A tag is never reused. */
public final class EntryCodec {
  private static final int FORMAT_VERSION = 1;

  private static final int NODE_REGISTERED = 1;
  private static final int TOPIC_CREATED = 2;
  private static final int PARTITIONS_ADDED = 3;
  private static final int SETTINGS_REPLACED = 4;
  private static final int TOPIC_DELETED = 5;
  private static final int PRODUCER_IDS_RESERVED = 6;
  private static final int COMMAND_COMPLETED = 7;
  private static final int SNAPSHOT = 8;

  /** An entry as it lies in the log. */
  public record Stored(long offset, int bytes, Entry entry) {
    /** Whether it is a snapshot, and not void. */
    public boolean isSnapshot() {
      return entry.intendedOffset() == offset
          && entry.events().stream().anyMatch(Event.Snapshot.class::isInstance);
    }
  }

  private EntryCodec() {}

  public static byte[] encode(Entry entry) {
    Encoder out = new Encoder(FORMAT_VERSION);
    return out.int64(entry.intendedOffset())
        .each(entry.events(), event -> write(out, event))
        .toBytes();
  }

  /** Packs encoded entries into one record batch, which a log stores whole or not at all. */
  public static ByteBuf batchOf(List<byte[]> entries, long timestampMillis) {
    SimpleRecord[] records =
        entries.stream()
            .map(entry -> new SimpleRecord(timestampMillis, entry))
            .toArray(SimpleRecord[]::new);
    return Unpooled.wrappedBuffer(MemoryRecords.withRecords(Compression.NONE, records).buffer());
  }

  /**
   * The entries of whole record batches.
   *
   * @throws IllegalArgumentException if one has a format that this version does not know
   */
  public static List<Stored> entriesOf(ByteBuffer batches) {
    List<Stored> entries = new ArrayList<>();
    for (Record record : MemoryRecords.readableRecords(batches).records()) {
      Entry entry =
          Decoder.read(
              record.value(),
              FORMAT_VERSION,
              in -> new Entry(in.int64(), in.list(() -> readEvent(in))));
      entries.add(new Stored(record.offset(), record.sizeInBytes(), entry));
    }
    return entries;
  }

  private static void write(Encoder out, Event event) {
    if (event instanceof Event.NodeRegistered registered) {
      out.tag(NODE_REGISTERED).registration(registered.registration());
    } else if (event instanceof Event.TopicCreated created) {
      write(out.tag(TOPIC_CREATED), created.topic());
    } else if (event instanceof Event.PartitionsAdded added) {
      out.tag(PARTITIONS_ADDED).uuid(added.topicId());
      out.each(added.partitions(), partition -> write(out, partition));
    } else if (event instanceof Event.SettingsReplaced replaced) {
      out.tag(SETTINGS_REPLACED).uuid(replaced.topicId()).settings(replaced.settings());
    } else if (event instanceof Event.TopicDeleted deleted) {
      out.tag(TOPIC_DELETED).uuid(deleted.topicId());
    } else if (event instanceof Event.ProducerIdsReserved reserved) {
      out.tag(PRODUCER_IDS_RESERVED).int64(reserved.nextProducerId());
    } else if (event instanceof Event.Snapshot snapshot) {
      out.tag(SNAPSHOT).each(snapshot.nodes(), out::registration);
      out.each(snapshot.topics(), topic -> write(out, topic));
      out.int64(snapshot.nextLogId()).int64(snapshot.nextProducerId());
      out.each(snapshot.recentCommands(), completed -> writeCompleted(out, completed));
    } else {
      writeCompleted(out.tag(COMMAND_COMPLETED), (Event.CommandCompleted) event);
    }
  }

  private static void writeCompleted(Encoder out, Event.CommandCompleted completed) {
    out.uuid(completed.commandId()).summary(completed.outcome());
  }

  private static void write(Encoder out, Topic topic) {
    out.uuid(topic.id()).string(topic.name());
    out.each(topic.partitions(), partition -> write(out, partition)).settings(topic.settings());
  }

  private static void write(Encoder out, Partition partition) {
    out.int32(partition.index()).int64(partition.logId().value());
    out.each(partition.replicas(), out::member);
  }

  private static Event readEvent(Decoder in) {
    int tag = in.tag();
    return switch (tag) {
      case NODE_REGISTERED -> new Event.NodeRegistered(in.registration());
      case TOPIC_CREATED -> new Event.TopicCreated(readTopic(in));
      case PARTITIONS_ADDED -> new Event.PartitionsAdded(in.uuid(), readPartitions(in));
      case SETTINGS_REPLACED -> new Event.SettingsReplaced(in.uuid(), in.settings());
      case TOPIC_DELETED -> new Event.TopicDeleted(in.uuid());
      case PRODUCER_IDS_RESERVED -> new Event.ProducerIdsReserved(in.int64());
      case COMMAND_COMPLETED -> readCompleted(in);
      case SNAPSHOT ->
          new Event.Snapshot(
              in.list(in::registration),
              in.list(() -> readTopic(in)),
              in.int64(),
              in.int64(),
              in.list(() -> readCompleted(in)));
      default -> throw Decoder.unknown("event", tag);
    };
  }

  private static Event.CommandCompleted readCompleted(Decoder in) {
    return new Event.CommandCompleted(in.uuid(), in.summary());
  }

  private static Topic readTopic(Decoder in) {
    return new Topic(in.uuid(), in.string(), readPartitions(in), in.settings());
  }

  private static List<Partition> readPartitions(Decoder in) {
    return in.list(() -> new Partition(in.int32(), new LogId(in.int64()), in.list(in::member)));
  }
}
